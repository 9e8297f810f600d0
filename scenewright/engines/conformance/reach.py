"""Checks of what lies beyond our records: the catalogue, the guards on it, and the project's assets."""

import random

import numpy as np

from scenewright.core.errors import Denied, NeedsConsent, quoted
from scenewright.engines.conformance.bench import (
    Bench,
    Check,
    Lacking,
    asked,
    expect,
    expect_equal,
    expect_near,
    mesh_of,
    path_of,
    refused,
)
from scenewright.engines.stage.stage import Stage
from scenewright.engines.unreal.link import call
from scenewright.engines.unreal.needed import EDITOR_ASSETS, name_of
from scenewright.engines.unreal.paints import FOLDER, Paint, assets_for
from scenewright.engines.unreal.rounds import returned
from scenewright.reflection.search import search


def _catalog(bench: Bench) -> str:
    catalog = bench.engine.catalog
    catalog.require_class("ExponentialHeightFogComponent")
    found = [each.name for each in search(catalog, "set fog density", 5)[0]]
    expect("SetFogDensity" in found, f"A search for the fog's density gives {quoted(found)}.")
    # On Unreal, one that Stage lacks, so that only the engine can have told its signature.
    name, parameter = ("SetLifeSpan", "InLifespan") if bench.level else ("ActorHasTag", "Tag")
    function = catalog.function(catalog.require_class("Actor").name, name)
    expect_equal([each.name for each in function.params], [parameter], f"The signature of {name}")
    return f"search finds SetFogDensity, and the engine tells the signature of {name}"


def _property(bench: Bench) -> str:
    bench.unreal("Stage has none beyond its records")
    light, name = f"{bench.spawn('PointLight')}.LightComponent0", "IndirectLightingIntensity"
    before = bench.read(light, name)
    with bench.engine.transaction() as journal:
        bench.engine.submit([{"target": light, "property": name, "value": before + 1.5}])
    expect_near(bench.read(light, name), before + 1.5, name)
    bench.engine.apply(bench.engine.diff(journal).inverse())
    expect_near(bench.read(light, name), before, f"{name} after undo")
    return f"a light's {name} was set, read back and undone"


def _consent(bench: Bench) -> str:
    level, engine, cube = bench.unreal("on Stage everything can be undone"), bench.engine, bench.spawn()
    with refused(NeedsConsent, "SetLifeSpan, which cannot be undone,"):
        bench.call(cube, "SetLifeSpan", InLifespan=3600)
    if level.host.editor:
        engine.destroy([cube])  # Such a call makes what is shown lasting, which would be an undo entry.
        engine.consent = ["EditorInvalidateViewports"]
        bench.call("LevelEditorSubsystem", "EditorInvalidateViewports")
    else:
        engine.consent = ["SetLifeSpan"]
        bench.call(cube, "SetLifeSpan", InLifespan=3600)
        expect_near(bench.call(cube, "GetLifeSpan"), 3600, "The life span", 120)
    expect_equal(engine.irreversible, engine.consent, "What ran with consent")
    return "a call that cannot be undone waits for consent, and runs with it"


def _denied(bench: Bench) -> str:
    """Both would be harmless if they did get through."""
    with refused(Denied, "A console command"):
        bench.call("KismetSystemLibrary", "ExecuteConsoleCommand", Command="")
    with refused(Denied, "Looking for a file"):
        bench.call("GameplayStatics", "DoesSaveGameExist", SlotName="Scenewright", UserIndex=0)
    return "the console and the engine's files are out of reach"


def _assets(bench: Bench) -> str:
    project = bench.unreal("Stage has no project, only the built-in assets").project
    meshes, materials = project.listing("StaticMesh"), project.listing("MaterialInterface")
    used = sorted(path for path in project.meshes if path.startswith("/Game/") and ":" not in path)
    if not (meshes or used):
        raise Lacking("the project has no meshes, so `add` builds things from basic shapes")
    expect(not used or set(used) & set(meshes), "The list of the project's meshes lacks those that the level uses.")
    path = next((each for each in meshes if each not in used), meshes[0])
    size = np.ptp(bench.library.mesh(project.pin_mesh(path)).bounds, axis=0)
    expect(size.max() > 0.1, f"{name_of(path)} is said to have no size.")
    return f"{len(meshes):,} meshes and {len(materials):,} materials, and the size of {name_of(path)}"


def _lasting_color(bench: Bench) -> str:
    """It is worn only provisionally, since deleting an asset that the undo history holds may clear that history."""
    level, cube = bench.editor(), bench.spawn()
    color = (0.9, random.random(), random.random())  # so that no asset of the user's is this one
    draft = Stage(bench.engine.snapshot(), bench.library)
    Bench(draft, bench.library, bench.site, None, []).paint(cube, color)
    mesh = draft.snapshot()[cube].mesh
    assert mesh
    paint = Paint(mesh.slots[0], bench.library)
    if not returned(asked(level, call(EDITOR_ASSETS, "DoesAssetExist", AssetPath=paint.asset))[0]):
        bench.made_assets.append(paint.asset)
    expect(assets_for(level.link, [paint], make=True), "No material asset was made, so colours would not be saved.")
    bench.paint(cube, color)
    (worn,) = asked(level, call(mesh_of(path_of(level, cube)), "GetMaterial", ElementIndex=0))
    expect_equal(returned(worn), paint.asset, "The cube's material")
    return "a colour became a material asset, which outlives the editor"


CHECKS = (
    Check("Catalogue", _catalog),
    Check("Other properties", _property),
    Check("Consent", _consent),
    Check("Denied functions", _denied),
    Check("Project assets", _assets, "Wait until the editor has finished discovering assets, and run this again."),
    Check("Lasting colours", _lasting_color, f"Make {FOLDER} writable, also in source control."),
)
