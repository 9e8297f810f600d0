"""Checks of making, placing and dressing actors. Each reads the outcome back from the engine."""

import numpy as np

from scenewright.core.arrays import Vec3
from scenewright.core.errors import Refused
from scenewright.engines.conformance.bench import (
    CUBE,
    Bench,
    Check,
    asked,
    expect,
    expect_equal,
    expect_near,
    mesh_of,
    path_of,
    refused,
)
from scenewright.engines.unreal.link import call, read
from scenewright.engines.unreal.rounds import returned
from scenewright.reflection.calls import invoke
from scenewright.reflection.structs import from_linear_color, from_vector, linear_color, rotator, vector
from scenewright.scene.records import ZERO

# Pitch, yaw and roll; the quaternion XYZW that FRotator::Quaternion gives; and where +X and +Y then point.
_TURNS: tuple[tuple[Vec3, tuple[float, ...], Vec3, Vec3], ...] = (
    ((0, 90, 0), (0, 0, 0.707107, 0.707107), (0, 1, 0), (-1, 0, 0)),
    ((180, -90, 0), (-0.707107, -0.707107, 0, 0), (0, 1, 0), (1, 0, 0)),
    ((90, 0, 0), (0, -0.707107, 0, 0.707107), (0, 0, 1), (0, 1, 0)),
    ((0, 0, 90), (-0.707107, 0, 0, 0.707107), (1, 0, 0), (0, 0, -1)),
    ((-30, 45, 0), (-0.099046, 0.239118, 0.369644, 0.892399), (0.612372, 0.612372, -0.5), (-0.707107, 0.707107, 0)),
    (
        (30, 60, 45),
        (-0.200562, -0.391904, 0.360423, 0.822363),
        (0.433013, 0.75, 0.5),
        (-0.435596, 0.659740, -0.612372),
    ),
)
_KEEP_WORLD = {"LocationRule": "KeepWorld", "RotationRule": "KeepWorld", "ScaleRule": "KeepWorld"}
_UNLOCK = "Unlock the current level in the editor's Levels window, and look in the Output Log for the reason."
_MOVES = "Look in the engine's log for a warning about mobility, and turn off any plugin that snaps or locks actors."
_COOK = "A packaged game has only what was cooked: add /Engine/BasicShapes to Additional Asset Directories to Cook."
_NAMING = "To label actors it needs SPEAR's SPAWN_SP_STABLE_NAME_MANAGER on."


def _reading(bench: Bench) -> str:
    actors = list(bench.engine.snapshot())
    # In a running game, only what is Static is sure to be where it was a moment ago.
    is_still = bench.level is None or bench.level.host.editor
    sample = [each for each in actors if is_still or each.components[0].mobility == "Static"][:10]
    places = bench.engine.submit([invoke(each.id, "K2_GetActorLocation") for each in sample])
    for actor, place in zip(sample, places, strict=True):
        expect_near(actor.transform.location, from_vector(place), f"The place read for {actor.label!r}")
    return f"{len(actors):,} actors, {sum(bool(each.mesh and each.mesh.mesh) for each in actors):,} with a shape"


def _shape(bench: Bench) -> str:
    cube = bench.spawn()
    middle, half = bench.bounds(cube)
    expect_near(middle, ZERO, "A new cube's offset from its place")
    expect_near(half, (50, 50, 50), "Half its size in centimetres", 1)
    paths = [path_of(bench.level, cube)] if bench.level else []
    bench.engine.destroy([cube])
    expect(cube not in bench.engine.snapshot(), "The cube is still there after it was destroyed.")
    if bench.level:
        bench.level.refresh(briefly=True)
        expect(not bench.level.mirror.owners().keys() & paths, "Unreal still lists the cube after it was destroyed.")
    return "a cube of 100 cm came and went"


def _asset(bench: Bench) -> str:
    pinned = bench.library.build("chair")
    chair, pieces = bench.spawn(pinned), 1
    if bench.level:
        parts, flags = bench.level.ledger.bindings[chair].parts, ("bOnlyCollidingComponents", "bIncludeFromChildActors")
        told = asked(bench.level, *(call(each, "GetActorBounds", **dict.fromkeys(flags, False)) for each in parts))
        boxes, pieces = [(bench.offset(each["Origin"]), from_vector(each["BoxExtent"])) for each in told], len(parts)
    else:
        boxes = [bench.bounds(chair)]
    middles, halves = np.moveaxis(np.array(boxes), 1, 0)
    found = (middles - halves).min(0), (middles + halves).max(0)
    expect_near(found, bench.library.mesh(pinned).bounds, "The box around a chair", 6)
    return "a chair stands at its real size" + f", in {pieces} basic shapes" * (pieces > 1)


def _light(bench: Bench) -> str:
    bulb = bench.spawn("PointLight")
    light, color = f"{bulb}.LightComponent0", (1.0, 0.5, 0.25)
    bench.expect_at(bulb, ZERO, "A new light's offset from its place")
    bench.engine.submit(
        [
            invoke(light, "SetIntensityUnits", NewIntensityUnits="Candelas"),
            invoke(light, "SetIntensity", NewIntensity=123),
            invoke(light, "SetAttenuationRadius", NewRadius=456),
            invoke(light, "SetTemperature", NewTemperature=2700),
            invoke(light, "SetUseTemperature", bNewValue=True),
            invoke(light, "SetLightColor", NewLightColor=linear_color(color), bSRGB=True),
        ]
    )
    expect_equal(bench.read(light, "IntensityUnits"), "Candelas", "Its unit")
    for name, wanted in {"Intensity": 123, "AttenuationRadius": 456, "Temperature": 2700, "bUseTemperature": 1}.items():
        expect_near(float(bench.read(light, name)), wanted, f"Its {name}")
    expect_near(from_linear_color(bench.call(light, "GetLightColor")), color, "Its colour", 0.01)
    return "a point light took its unit, intensity, reach, temperature and colour"


def _expect_turn(pose: dict[str, dict[str, float]], wanted: tuple[float, ...], what: str) -> None:
    found = np.array([pose["Rotation"][axis] for axis in "XYZW"])
    expect_near(found if found @ wanted > 0 else -found, wanted, what, 1e-3)


def _axes(bench: Bench) -> str:
    """The engine itself carries what is attached, so the two markers show where it takes the axes to point."""
    hub, ahead, right = bench.engine.spawn([bench.spawning(CUBE, each) for each in (ZERO, (200, 0, 0), (0, 200, 0))])
    bench.engine.submit([invoke(each, "K2_AttachToActor", ParentActor=hub, **_KEEP_WORLD) for each in (ahead, right)])
    for angles, quat, *axes in _TURNS:
        _, pose, *places = bench.engine.submit(
            [invoke(hub, "K2_SetActorRotation", NewRotation=rotator(angles))],
            [invoke(hub, "GetTransform"), *(invoke(each, "K2_GetActorLocation") for each in (ahead, right))],
        )
        _expect_turn(pose, quat, f"The quaternion for pitch, yaw and roll {angles}")
        expect_near(np.divide(list(map(bench.offset, places)), 200), axes, f"Forward and right at {angles}", 1e-3)
    return f"X forward, Y right, Z up, and {len(_TURNS)} rotations as Unreal defines them"


def _moving(bench: Bench) -> str:
    cube = bench.spawn()
    turn = invoke(cube, "K2_SetActorRotation", NewRotation=rotator((0, 90, 0)))
    stretch = invoke(cube, "SetActorScale3D", NewScale3D=vector((3, 1, 0.5)))
    bench.engine.submit([bench.moving(cube, (10.25, -20, 30)), turn, stretch])
    middle, half = bench.bounds(cube)
    expect_near(middle, (10.25, -20, 30), "A moved cube's offset")
    expect_near(half, (50, 150, 25), "Half its size, once it is turned and scaled,", 2)
    return "a cube moved, turned and scaled, and its bounds with it"


def _poses(bench: Bench) -> str:
    cubes = bench.engine.spawn([bench.spawning()] * len(_TURNS))
    offsets = [(200.0 * index, -5.0, 7.0) for index in range(len(cubes))]
    bench.engine.write_poses(cubes, np.add(offsets, bench.site), np.array([quat for _, quat, *_ in _TURNS]))
    poses = bench.engine.submit([invoke(each, "GetTransform") for each in cubes])
    for pose, offset, (angles, quat, *_) in zip(poses, offsets, _TURNS, strict=True):
        expect_near(bench.offset(pose["Translation"]), offset, "A streamed offset")
        _expect_turn(pose, quat, f"The quaternion streamed for {angles}")
    return f"{len(cubes)} poses arrived in one write"


def _static(bench: Bench) -> str:
    cube = bench.call("EditorActorSubsystem", "SpawnActorFromObject", ObjectToUse=CUBE, Location=vector(bench.site))
    expect_equal(bench.read(mesh_of(cube), "Mobility"), "Static", "A new mesh actor's mobility")
    with refused(Refused, "Moving a Static actor"):
        bench.engine.submit([bench.moving(cube, (100, 0, 0))])
    bench.expect_at(cube, ZERO, "A Static cube's offset")
    loosen, fasten = (invoke(mesh_of(cube), "SetMobility", NewMobility=each) for each in ("Movable", "Static"))
    bench.engine.submit([loosen, bench.moving(cube, (100, 0, 0)), fasten])
    bench.expect_at(cube, (100, 0, 0), "Its offset after a move")
    expect_equal(bench.read(mesh_of(cube), "Mobility"), "Static", "Its mobility afterwards")
    return "one is refused a move, moves after SetMobility, and is Static again"


def _names(bench: Bench) -> str:
    cube, label, folder = bench.spawn(), 'Doctor\'s "상자" \\ 1', "Scenewright doctor/시험"
    bench.engine.submit(
        [invoke(cube, "SetActorLabel", NewActorLabel=label), invoke(cube, "SetFolderPath", NewFolderPath=folder)]
    )
    expect_equal(bench.call(cube, "GetActorLabel"), label, "The label")
    expect_equal(bench.call(cube, "GetFolderPath"), folder, "The folder")
    return "quotes, a backslash and Hangul came back as they were sent"


def _tags(bench: Bench) -> str:
    cube, every = bench.spawn(), ["One", "둘", "Three"]
    for tags in (every, every[1:2], []):
        bench.engine.submit([{"target": cube, "property": "Tags", "value": tags}])
        level = bench.level
        found = asked(level, read(path_of(level, cube), "Tags"))[0] if level else bench.read(cube, "Tags")
        expect_equal([each for each in found if each in every], tags, "The list of tags")
    return "a list of tags grew, shrank and emptied"


def _attachment(bench: Bench) -> str:
    parent, child = bench.engine.spawn([bench.spawning(), bench.spawning(CUBE, (0, 0, 100))])
    bench.call(child, "K2_AttachToActor", ParentActor=parent, **_KEEP_WORLD)
    expect_equal(bench.call(child, "GetAttachParentActor"), parent, "The parent")
    bench.engine.submit([bench.moving(parent, (70, 0, 0))])
    bench.expect_at(child, (70, 0, 100), "The offset of an attached cube")
    bench.engine.submit([invoke(child, "K2_DetachFromActor", **_KEEP_WORLD), bench.moving(parent, ZERO)])
    bench.expect_at(child, (70, 0, 100), "The offset of a detached cube")
    return "a cube follows its parent until it is detached"


def _color(bench: Bench) -> str:
    cube, color = bench.spawn(), (0.71, 0.13, 0.37)
    bench.paint(cube, color)
    if level := bench.level:
        (worn,) = asked(level, call(mesh_of(path_of(level, cube)), "GetMaterial", ElementIndex=0))
        found = returned(asked(level, call(returned(worn), "K2_GetVectorParameterValue", ParameterName="Color"))[0])
    else:
        worn = bench.call(mesh_of(cube), "GetMaterial", ElementIndex=0)
        found = bench.call(worn, "K2_GetVectorParameterValue", ParameterName="Color")
    expect_near(from_linear_color(found), color, "The colour of the cube's material", 0.01)
    return "a cube wears a material of the colour that it was given"


def _hiding(bench: Bench) -> str:
    cube = bench.spawn()
    for hidden in (True, False):
        bench.call(cube, "SetActorHiddenInGame", bNewHidden=hidden)
        expect_equal(bench.read(cube, "bHidden"), hidden, "bHidden")
        if (level := bench.level) and level.host.editor:
            (veiled,) = asked(level, call(path_of(level, cube), "IsTemporarilyHiddenInEditor", bIncludeParent=False))
            expect_equal(returned(veiled), hidden, "Whether the viewport hides it")
    return "a cube was hidden and shown again"


def _trace(bench: Bench) -> str:
    cube = bench.spawn(CUBE, (300, 0, 0))
    ray = {"Start": vector(bench.site), "End": vector(bench.at((500, 0, 0)))}
    hit = bench.call("KismetSystemLibrary", "LineTraceSingle", **ray)
    expect(hit["ReturnValue"], "A ray went through the cube.")
    expect_near(hit["OutHit"]["Distance"], 250, "The distance to the cube", 1)
    expect_near(from_vector(hit["OutHit"]["ImpactNormal"]), (-1, 0, 0), "The normal of its face")
    bench.call(cube, "SetActorEnableCollision", bNewActorEnableCollision=False)
    expect(not bench.call("KismetSystemLibrary", "LineTraceSingle", **ray)["ReturnValue"], "A ray hit empty air.")
    return "a ray hits the cube at 250 cm, and not once its collision is off"


CHECKS = (
    Check("Reading the level", _reading, "Leave the level alone while this runs, and run it again.", vital=True),
    Check("Basic shapes", _shape, _UNLOCK, {"SPEAR game": f"{_COOK} {_NAMING}"}, vital=True),
    Check("Built-in assets", _asset, _UNLOCK, {"SPEAR game": _COOK}),
    Check("Lights", _light, "Unreal ignores changes to a Static light. Look in its log for a warning about mobility."),
    Check("Axes and rotations", _axes),
    Check("Moving", _moving, _MOVES),
    Check("Streamed poses", _poses, _MOVES),
    Check("Static actors", _static, _MOVES),
    Check("Labels and folders", _names, "Turn off any plugin that enforces a naming convention on actors."),
    Check(
        "Tags",
        _tags,
        fixes={"Remote Control": "Shortening a list needs /remote/object/property/remove. Update Unreal."},
    ),
    Check("Attachment", _attachment, _MOVES),
    Check(
        "Colour",
        _color,
        "BasicShapeMaterial must have its Color parameter. Verify the engine's files in the Epic Games Launcher.",
        {"SPEAR game": _COOK},
    ),
    Check("Hiding", _hiding),
    Check("Line traces", _trace, "In Project Settings, Collision, the BlockAll preset must block Visibility."),
)
