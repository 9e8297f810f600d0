"""The PCG plugin, with its quirks. The dump of names has no PCG, so these come from its headers.

Generation and clean-up take some frames, and none passes in a paused game. A graph's points are cached by seed and
parameters, so after a move they stay where they were until a flush. A partitioned component's output lies on other
actors, and its `bGenerated` stays false. A parameter's getter or setter of the wrong type or name only logs.
"""

import random

from tests.unreal.standin.unreal import actors, spatial
from tests.unreal.standin.unreal.components import ActorComponent, InstancedStaticMeshComponent, SceneComponent
from tests.unreal.standin.unreal.reflection import FunctionLibrary, Package, UObject, declare, ufunction
from tests.unreal.standin.unreal.values import ENUMS, STRUCTS, Enum, Struct, type_of

GENERATED_COMPONENT, GENERATED_ACTOR = "PCG Generated Component", "PCG Generated Actor"
TYPES = {"Double": "double", "Float": "float", "Int64": "int64", "Int32": "int32", "Bool": "bool"}
NUMBERS = set(TYPES)
TYPES |= {"String": "FString", "Name": "FName", "Vector": "FVector", "Rotator": "FRotator"}
TYPES["SoftObject"] = "TSoftObjectPtr<UObject>"
PARAMETERS = {
    "Count": ("Int32", 12),
    "Size": ("Float", 0.5),
    "Flatten": ("Bool", False),
    "Mesh": ("SoftObject", "/Game/Props/SM_Rock.SM_Rock"),
    "Note": ("String", "unused"),
}
_TRIGGER = "EPCGComponentGenerationTrigger"
ENUMS[_TRIGGER] = Enum(_TRIGGER, "GenerateOnLoad, GenerateOnDemand, GenerateAtRuntime")
STRUCTS["FPCGPinProperties"] = Struct("FPCGPinProperties", "FName Label")

PCGSubsystem = declare("PCGSubsystem", UObject, "Schedules generation.", "PCG")
PCGGraphInterface = declare("PCGGraphInterface", UObject, "A graph, or an instance of one.", "PCG")
PCGSettings = declare("PCGSettings", UObject, "What a node does.", "PCG")
Getter = declare("PCGUserParameterGetSettings", PCGSettings, "Reads a graph parameter.", "PCG")
Sampler = declare("PCGSurfaceSamplerSettings", PCGSettings, "Makes points.", "PCG")


class PCGPin(UObject, module="PCG"):
    properties = "FPCGPinProperties Properties | edit read | The pin's label and type."


class PCGNode(UObject, module="PCG"):
    properties = "TArray<UPCGPin*> OutputPins | visible read protected | The node's outputs."
    settings = None

    @ufunction("pure const UPCGSettings* GetSettings()")
    def get_settings(self):
        return self.settings


class PCGGraph(PCGGraphInterface, module="PCG"):
    properties = "TArray<UPCGNode*> Nodes | visible read protected | The graph's nodes."


class PCGGraphInstance(PCGGraphInterface, module="PCG"):
    properties = "UPCGGraphInterface* Graph | edit read | The graph whose parameters this overrides."
    overrides = ()

    def values(self):
        return {name: value for name, (_, value) in PARAMETERS.items()} | dict(self.overrides)


class PCGComponent(ActorComponent, module="PCG"):
    """Runs a graph over its actor's bounds."""

    properties = f"""
    int32 Seed = 42 | edit write | Varies the output.
    bool bActivated = true | edit write | Whether it generates at all.
    bool bIsComponentPartitioned | edit write | Whether a grid of other actors holds the output.
    {_TRIGGER} GenerationTrigger | edit read | When it generates.
    bool bGenerated | visible read | Whether it has run. Never true if it is partitioned.
    UPCGGraphInstance* GraphInstance | visible read protected | Its graph, with its own parameter values.
    """
    made = ()

    def is_due(self, work):
        return any(task[2] == work for task in self.engine.tasks)

    def later(self, work):
        """A request is dropped while one of its kind is under way."""
        if not self.is_due(work):
            self.engine.tasks.append([self.engine.pcg_frames, self, work])

    @ufunction("void GenerateLocal(bool bForce)")
    def generate(self, force):
        is_able = self.bActivated and self.GraphInstance and self.GenerationTrigger != "GenerateAtRuntime"
        if is_able and (force or not self.bGenerated):
            self.later(self.run)

    @ufunction("void CleanupLocal(bool bRemoveComponents, bool bSave)")
    def cleanup(self, remove, save=False):
        if self.made or self.is_due(self.run):
            self.later(self.clear)

    def clear(self):
        for each in self.made:
            (self.engine.destroy if isinstance(each, actors.Actor) else self.engine.destroy_component)(each)
        self.made, self.bGenerated = (), False

    def run(self):
        self.clear()
        engine, values, holder = self.engine, self.GraphInstance.values(), self.owner
        key = (self.path, self.Seed, *values.values())
        points = engine.pcg_cache.setdefault(key, self.points(values))
        if self.bIsComponentPartitioned:
            holder = engine.spawn_at(PartitionActor, spatial.IDENTITY, self.world)
        mesh = engine.find(values["Mesh"], load=True)
        output = holder.add(InstancedStaticMeshComponent, None, StaticMesh=mesh, ComponentTags=(GENERATED_COMPONENT,))
        output.instances = tuple(spatial.relative(each, output.transform()) for each in points)
        marker = engine.spawn_at(actors.StaticMeshActor, points[0] if points else spatial.IDENTITY, self.world)
        marker.Tags = (GENERATED_ACTOR,)
        self.made = (marker, output if holder is self.owner else holder)
        self.bGenerated = not self.bIsComponentPartitioned

    def points(self, values):
        chance, size = random.Random(self.Seed), values["Size"]
        places = [(chance.uniform(-100, 100), chance.uniform(-100, 100), 0.0) for _ in range(values["Count"])]
        scale = (size, size, size / (1 + values["Flatten"]))
        return [(spatial.NO_TURN, spatial.add(self.owner.location(), each), scale) for each in places]


class PCGVolume(actors.Volume, module="PCG"):
    """A region that a graph fills."""

    def construct(self):
        super().construct()
        self.root.collision, component = "NoCollision", self.add(PCGComponent, "PCG Component")
        component.GraphInstance = self.engine.create(PCGGraphInstance, component, "PCGGraphInstance")
        component.GraphInstance.Graph = _graph(self.engine)


PartitionActor = declare(
    "PCGPartitionActor", actors.Actor, "A cell.", "PCG", construct=lambda self: self.add(SceneComponent, "Root")
)


def _graph(engine):
    if graph := engine.find("/Game/PCG/PCG_Scatter.PCG_Scatter"):
        return graph
    graph = PCGGraph(engine, Package(engine, None, "/Game/PCG/PCG_Scatter"), "PCG_Scatter")
    for label in ("Out", *PARAMETERS):
        node = engine.create(PCGNode, graph)
        node.settings = engine.create(Sampler if label == "Out" else Getter, node)
        node.OutputPins = (engine.create(PCGPin, node, Properties=(label,)),)
        graph.Nodes = (*graph.Nodes, node)
    return graph


def _spelt(name):
    """An FName is the same in any case."""
    return next((each for each in PARAMETERS if each.casefold() == name.casefold()), name)


def _matches(library, instance, name, kind):
    """The property bag's source converts between numbers and flags, which `pcg_converts` turns on."""
    declared = PARAMETERS.get(name, (None,))[0]
    if instance and (declared == kind or (library.engine.pcg_converts and {declared, kind} <= NUMBERS)):
        return True
    library.engine.log.append(f"LogScript: Warning: Parameter {name} does not exist, or is not of the right type.")
    return False


def _as(kind, value):
    return bool(value) if kind == "Bool" else type_of(TYPES[kind]).inward(value) if kind in NUMBERS else value


def _accessors(kind):
    start = "UPCGGraphInterface* GraphInterface, FName Name"

    @ufunction(f"static {TYPES[kind]} Get{kind}Parameter({start})")
    def get(self, instance, name):
        name = _spelt(name)
        return _as(kind, instance.values()[name]) if _matches(self, instance, name, kind) else None

    @ufunction(f"static void Set{kind}Parameter({start}, {TYPES[kind]} {'bValue' if kind == 'Bool' else 'Value'})")
    def set_(self, instance, name, value):
        if _matches(self, instance, name := _spelt(name), kind):
            instance.overrides = tuple((dict(instance.overrides) | {name: _as(PARAMETERS[name][0], value)}).items())

    return {f"get_{kind}": get, f"set_{kind}": set_}


@ufunction("static bool IsOverridden(UPCGGraphInterface* GraphInterface, FName Name)")
def _is_overridden(self, instance, name):
    return bool(instance) and _spelt(name) in dict(instance.overrides)


@ufunction("static bool FlushPCGCache()")
def _flush(self):
    self.engine.pcg_cache.clear()
    return True


_MEMBERS = {name: each for kind in TYPES for name, each in _accessors(kind).items()}
declare("PCGGraphParametersHelpers", FunctionLibrary, "Graph parameters.", "PCG", test=_is_overridden, **_MEMBERS)
declare("PCGBlueprintHelpers", FunctionLibrary, "PCG's odds and ends.", "PCG", flush=_flush)


class SpPCGSubsystem(FunctionLibrary, module="SpUnrealTypes"):
    @ufunction("void FlushCache(UPCGSubsystem* PCGSubsystem)")
    def flush(self, subsystem):
        if subsystem and self.engine.has_spear:
            _flush(self)


def drop_save_argument():
    """Later versions have `CleanupLocal(bRemoveComponents)`. This lasts as long as the process."""
    function = PCGComponent.cleanup.reflected
    function.params, function.inputs = function.params[:1], function.inputs[:1]
