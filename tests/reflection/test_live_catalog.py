import threading
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from scenewright.core.cancel import CancelToken
from scenewright.core.errors import Cancelled, InvalidInput, NotFound
from scenewright.engines.stage.stage import build_catalog
from scenewright.engines.unreal.catalog import LiveCatalog
from scenewright.engines.unreal.link import Host
from scenewright.reflection.descriptions import ClassInfo, FieldInfo, FunctionInfo
from scenewright.reflection.search import search

HOST = Host("5.4.4", "C:/Projects/Loft", "/Game/Maps/Main.Main", editor=True, playing=False)
LAMP = "/Game/Props/BP_Lamp.BP_Lamp_C"


def native(name):
    return f"/Script/Engine.{name}"


def function(name, returns=None, partial=False, **params):
    return FunctionInfo(name, tuple(FieldInfo(*each) for each in params.items()), returns, partial=partial)


def fields(**types):
    return tuple(FieldInfo(*each) for each in types.items())


CLASSES = [
    ClassInfo("/Script/CoreUObject.Object"),
    ClassInfo(
        native("Actor"),
        "/Script/CoreUObject.Object",
        (
            function("K2_SetActorTransform", partial=True, bSweep="bool", bTeleport="bool"),
            function("SetActorTickEnabled", bEnabled="bool"),
            function("IsActorTickEnabled", "bool"),
            function("SetLifeSpan", InLifespan="float"),
            function("GetLifeSpan", "float"),
        ),
    ),
    ClassInfo(
        native("Glow"),
        native("Actor"),
        (
            function("SetHaloWidth", NewWidth="float"),
            function("SetFlickering", bNewValue="bool"),
            function("SetTint", NewTint="FLinearColor"),
            function("SetLevel", NewLevel="float"),
            function("GetLevel", "float", Channel="int32"),
            function("SetBeam", Width="float", Length="float"),
            function("AimBeam", partial=True, StartColor="FLinearColor"),
        ),
        fields(HaloWidth="float", bFlickering="uint8", Tint="FColor", Beam="float"),
    ),
    ClassInfo(native("GlowLibrary"), None, (function("DimAll", WorldContextObject="const UObject*", By="float"),)),
    ClassInfo(LAMP, native("Glow"), (function("SwitchOn"),)),
    ClassInfo("/Game/Old/BP_Lamp.BP_Lamp_C", native("Actor")),
]


class NamesFirstLink:
    """Tells names when it describes, and signatures only when it is asked for them."""

    name = "Test"

    def __init__(self, classes=CLASSES, between=lambda: None):
        self.classes, self.between = {cls.path: cls for cls in classes}, between
        self.described, self.completed = [], []

    def class_paths(self):
        return [path for path in reversed(self.classes) if path.startswith("/Script/")]

    def describe(self, class_paths, known=()):
        done = {cls.path for cls in known}
        for path in class_paths:
            while path in self.classes and path not in done:
                cls = self.classes[path]
                done.add(path)
                self.described.append(path)
                names = tuple(FunctionInfo(each.name) for each in cls.functions)
                yield ClassInfo(path, cls.base, names, tuple(FieldInfo(each.name) for each in cls.properties))
                self.between()
                path = cls.base

    def complete(self, class_path, member):
        self.completed.append(member.name)
        cls = self.classes[class_path]
        return next(each for each in (*cls.functions, *cls.properties) if each.name == member.name)


def indexed(link, cache=None, host=HOST):
    catalog = LiveCatalog(link, cache, build_catalog())
    catalog.index(host, [LAMP], CancelToken())
    return catalog


def checked(member, **args):
    return member.inputs.check(args, member.name, lambda *_: None)


def test_classes_are_learnt_on_demand():
    catalog = LiveCatalog(NamesFirstLink(), None, build_catalog())
    assert catalog.require_class("/Game/Props/BP_Lamp.Default__BP_Lamp_C").name == "BP_Lamp_C"
    assert [cls.name for cls in catalog.lineage("BP_Lamp_C")] == ["BP_Lamp_C", "Glow", "Actor", "Object"]
    assert catalog.path_of("UGlowLibrary") == native("GlowLibrary") and not catalog.indexed
    twin = catalog.learn("/Game/Old/BP_Lamp.BP_Lamp_C")
    assert catalog.path_of(twin) == "/Game/Old/BP_Lamp.BP_Lamp_C" and catalog.path_of("BP_Lamp_C") == LAMP
    assert catalog.class_named("/Game/Maps/Main.Main:PersistentLevel.BP_Lamp_C") is None
    with pytest.raises(NotFound, match="BP_Gone"):
        catalog.learn("/Game/BP_Gone.BP_Gone_C")


def test_signatures_are_fetched_once_and_only_when_needed():
    catalog = indexed(link := NamesFirstLink())
    assert search(catalog, "", 1000)[0] and link.completed == []
    for _ in range(2):
        assert [(each.name, each.type.name) for each in catalog.function("BP_Lamp_C", "SetTint").params] == [
            ("NewTint", "LinearColor")
        ]
        assert catalog.property("Glow", "bFlickering").type.name == "bool"
    assert link.completed == ["SetTint", "bFlickering"]


def test_every_input_is_required_but_the_world():
    dim = indexed(NamesFirstLink()).function("GlowLibrary", "DimAll")
    assert dim.static and not dim.pure and checked(dim, By=2) == {"WorldContextObject": None, "By": 2.0}
    with pytest.raises(InvalidInput, match="needs By"):
        checked(dim)


def test_partial_signatures():
    catalog = indexed(NamesFirstLink())
    familiar = catalog.function("Glow", "K2_SetActorTransform")
    assert list(familiar.inputs.fields) == ["NewTransform", "bSweep", "bTeleport"]
    assert familiar.description and familiar.returns.name == "bool" and not familiar.partial
    aim, glowing = catalog.function("Glow", "AimBeam"), {"R": 9, "G": 0, "B": 0}
    assert checked(aim, StartColor=glowing, EndColor=glowing)["EndColor"] == glowing
    for slip in ({"StartColour": glowing}, {"StartColor": glowing, "startcolor": glowing}):
        with pytest.raises(InvalidInput, match="Did you mean 'StartColor'"):
            checked(aim, **slip)
    with pytest.raises(InvalidInput, match="finite"):
        checked(aim, StartColor=glowing, Target={"X": float("nan")})


@pytest.mark.parametrize(
    ("setter", "expected"),
    [
        ("SetHaloWidth", ("NewWidth", "HaloWidth")),
        ("SetFlickering", ("bNewValue", "bFlickering")),
        ("SetActorTickEnabled", ("bEnabled", "IsActorTickEnabled")),
        *((doubtful, None) for doubtful in ("SetTint", "SetLevel", "SetBeam", "SetLifeSpan", "SwitchOn")),
    ],
)
def test_setters_are_paired_with_readers(setter, expected):
    catalog = indexed(NamesFirstLink())
    setting = catalog.setting_of("BP_Lamp_C", catalog.function("BP_Lamp_C", setter))
    assert (setting and (setting.parameter, setting.reader.name)) == expected


def test_the_cache_spares_all_but_blueprints(tmp_path):
    indexed(NamesFirstLink(), tmp_path)
    edited = [
        msgspec.structs.replace(cls, functions=(function("Dim"),)) if cls.path == LAMP else cls for cls in CLASSES
    ]
    catalog = indexed(link := NamesFirstLink(edited), tmp_path)
    assert link.described == [LAMP] and catalog.indexed
    assert {"Dim", "SetTint"} <= catalog.functions_of("BP_Lamp_C").keys()
    for other in (HOST._replace(version="5.5.0"), HOST._replace(project="D:/Barn")):
        indexed(link := NamesFirstLink(), tmp_path, other)
        assert native("Actor") in link.described


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:60] + b"??" + data[62:], lambda _: b""])
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    indexed(NamesFirstLink(), tmp_path)
    (file,) = (tmp_path / "catalogs").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    for reads_actor in (True, False):
        indexed(link := NamesFirstLink(), tmp_path)
        assert (native("Actor") in link.described) == reads_actor


def test_a_stopped_index_resumes(tmp_path):
    cancel = CancelToken()
    catalog = LiveCatalog(first := NamesFirstLink(between=cancel.cancel), tmp_path, build_catalog())
    with pytest.raises(Cancelled):
        catalog.index(HOST, [], cancel)
    indexed(second := NamesFirstLink(), tmp_path)
    assert not catalog.indexed and first.described and not set(first.described) & set(second.described)


def test_it_answers_while_it_indexes():
    reached, go_on, asker = threading.Event(), threading.Event(), threading.current_thread()

    def pause():
        if threading.current_thread() is not asker:
            reached.set()
            assert go_on.wait(20)

    catalog = LiveCatalog(NamesFirstLink(between=pause), None, build_catalog())
    with ThreadPoolExecutor() as pool:
        indexing = pool.submit(catalog.index, HOST, [LAMP], CancelToken())
        try:
            assert reached.wait(20)
            assert search(catalog, "switch on", 1)[0][0].name == "SwitchOn"
            assert catalog.function(catalog.learn(LAMP), "SetTint").owner == "Glow" and not catalog.indexed
        finally:
            go_on.set()
        indexing.result()
    assert search(catalog, "dim all", 1)[0][0].name == "DimAll"
