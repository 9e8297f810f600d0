"""The static function libraries that a packaged game has too."""

from math import hypot
from pathlib import Path

import numpy as np
from PIL import Image

from tests.unreal.standin.unreal import queries, spatial
from tests.unreal.standin.unreal.actors import Actor
from tests.unreal.standin.unreal.assets import TextureRenderTarget2D
from tests.unreal.standin.unreal.reflection import FunctionLibrary, UClass, UObject, declare, ufunction
from tests.unreal.standin.unreal.render import srgb_bytes
from tests.unreal.standin.unreal.values import ENUMS, make

CONTEXT = "UObject* WorldContextObject"
TARGET = "UTextureRenderTarget2D* TextureRenderTarget"
TRACE = """ETraceTypeQuery TraceChannel, bool bTraceComplex, const TArray<AActor*>& ActorsToIgnore,
    EDrawDebugTrace DrawDebugType, FHitResult& OutHit, bool bIgnoreSelf, FLinearColor TraceColor = (R=1,G=0,B=0,A=1),
    FLinearColor TraceHitColor = (R=0,G=1,B=0,A=1), float DrawTime = 5.0"""
SCALING = "ESpawnActorScaleMethod TransformScaleMethod = MultiplyWithRoot"


def in_world(signature):
    """A static function whose first input names a world. Without one it only logs."""

    def reflect(body):
        def run(self, context, *args):
            if context and context.world:
                return body(self, context, *args)
            self.engine.log.append("LogScript: Warning: No world was found for the world context object.")

        run.__doc__ = body.__doc__
        return ufunction("static " + signature.replace("(", f"({CONTEXT}, ", 1).replace(", )", ")"))(run)

    return reflect


class KismetNodeHelperLibrary(FunctionLibrary):
    """What Blueprint nodes are compiled to."""

    @ufunction("static pure FName GetEnumeratorName(UEnum* Enum, uint8 EnumeratorValue)")
    def enumerator(self, enum, value):
        names = [f"{enum.name}::{each}" for each in (*ENUMS[enum.cpp].members, f"{enum.name}_MAX")] if enum else []
        return names[value] if value < len(names) else "None"


class GameplayStatics(FunctionLibrary):
    """Functions for a running game."""

    @in_world("void GetAllActorsOfClass(TSubclassOf<AActor> ActorClass, TArray<AActor*>& OutActors)")
    def of_class(self, context, uclass):
        """Finds every actor of a class in the world."""
        return [actor for actor in context.world.actors if actor.is_a(uclass)]

    @in_world("void GetAllActorsWithTag(FName Tag, TArray<AActor*>& OutActors)")
    def with_tag(self, context, tag):
        return [actor for actor in context.world.actors if actor.has_tag(tag)]

    @in_world(f"""AActor* BeginDeferredActorSpawnFromClass(TSubclassOf<AActor> ActorClass,
        const FTransform& SpawnTransform, ESpawnActorCollisionHandlingMethod CollisionHandlingOverride, AActor* Owner,
        {SCALING})""")
    def begin_spawn(self, context, uclass, transform, handling, owner, scaling):
        actor = uclass and self.engine.spawn_at(uclass.python, spatial.IDENTITY, context.world)
        if actor:
            actor.unfinished = actor.transform()
            self._settle(actor, transform, scaling)
        return actor

    @ufunction(f"static AActor* FinishSpawningActor(AActor* Actor, const FTransform& SpawnTransform, {SCALING})")
    def finish_spawn(self, actor, transform, scaling):
        if actor and actor.unfinished:
            self._settle(actor, transform, scaling)
            del actor.unfinished
        return actor

    def _settle(self, actor, transform, scaling):
        quat, location, scale = spatial.compose(actor.unfinished, (spatial.normalised(transform[0]), *transform[1:]))
        if actor.root:
            actor.root.place(quat, location, transform[2] if scaling == "OverrideRootScale" else scale)

    @in_world("bool SetGamePaused(bool bPaused)")
    def set_paused(self, context, paused):
        """Pauses or resumes the game."""
        context.world.paused = paused and context.world.is_game
        return context.world.is_game

    @in_world("pure bool IsGamePaused()")
    def is_paused(self, context):
        return context.world.paused

    @in_world("void SetGlobalTimeDilation(float TimeDilation)")
    def set_dilation(self, context, dilation):
        """Makes time pass faster or slower."""
        context.world.dilation = min(max(dilation, 1e-4), 20.0)

    @ufunction("static pure UClass* GetObjectClass(UObject* Object)")
    def class_of(self, obj):
        return obj and obj.cls

    @in_world("pure APlayerCameraManager* GetPlayerCameraManager(int32 PlayerIndex)")
    def camera(self, context, index):
        return context.world.camera if context.world.is_game and index == 0 else None

    @in_world("FString GetCurrentLevelName(bool bRemovePrefixString = true)")
    def level_name(self, context, bare):
        return context.world.name if bare else context.package.path.rpartition("/")[2]

    @in_world("void OpenLevel(FName LevelName, bool bAbsolute = true, FString Options)")
    def open_level(self, context, name, absolute, options):
        """Travels to another level at the next tick."""
        if context.world.is_game:
            self.engine.next_level = self.engine.content.level_package(name)


class KismetSystemLibrary(FunctionLibrary):
    """Traces, object names, transactions and the process."""

    @in_world(f"bool LineTraceSingle(FVector Start, FVector End, {TRACE})")
    def line_trace(self, context, start, end, *rest):
        """The first thing that blocks a line."""
        return self._trace(context, start, end, 0.0, *rest)

    @in_world(f"bool SphereTraceSingle(FVector Start, FVector End, float Radius, {TRACE})")
    def sphere_trace(self, *args):
        """The first thing that blocks a sphere moved along a line."""
        return self._trace(*args)

    def _trace(self, context, start, end, radius, channel, complex_, ignored, draw, ignore_self, *looks):
        ignored = [*ignored, *([context, context.outer] if ignore_self else [])]
        blocking = [each for each in queries.solids(context.world, ignored) if each.blocks]
        hit = queries.trace(blocking, start, end, complex_, radius)
        return bool(hit), hit or make("FHitResult", TraceStart=start, TraceEnd=end)

    @in_world("""bool BoxOverlapActors(FVector BoxPos, FVector BoxExtent, const TArray<EObjectTypeQuery>& ObjectTypes,
        UClass* ActorClassFilter, const TArray<AActor*>& ActorsToIgnore, TArray<AActor*>& OutActors)""")
    def overlap(self, context, centre, extent, kinds, uclass, ignored):
        """The actors whose simple collision overlaps a box."""
        region, found = (spatial.add(centre, extent, -1), spatial.add(centre, extent)), {}
        for each in queries.solids(context.world, ignored):
            kind = f"ObjectTypeQuery{4 if each.simulating else 2 if each.Mobility == 'Movable' else 1}"
            wanted = (not kinds or kind in kinds) and each.owner.is_a(uclass or Actor.cls)
            if wanted and any(spatial.overlap(box, region) for box in queries.collider_boxes(each, region)):
                found[each.owner] = True
        return bool(found), list(found)

    @ufunction("""static pure void GetComponentBounds(USceneComponent* Component, FVector& Origin, FVector& BoxExtent,
        float& SphereRadius)""")
    def component_bounds(self, component):
        centre, extent = spatial.centre_and_extent(component and (component.bounds() or [component.location()] * 2))
        return centre, extent, hypot(*extent)

    @ufunction(f"static void ExecuteConsoleCommand({CONTEXT}, FString Command, APlayerController* SpecificPlayer)")
    def console(self, context, command, player):
        """Runs a console command."""
        self.engine.log.append(f"Cmd: {command}")
        if command.upper() in ("TRANSACTION UNDO", "TRANSACTION REDO"):
            getattr(self.engine.history, command[-4:].lower())()

    @ufunction(f"""static void PrintString({CONTEXT}, FString InString = Hello, bool bPrintToScreen = true,
        bool bPrintToLog = true, FLinearColor TextColor = (R=0,G=0.66,B=1,A=1), float Duration = 2.0, FName Key)""")
    def print_string(self, context, text, to_screen, to_log, *looks):
        """Prints text to the screen and the log."""
        if to_log:
            self.engine.log.append(f"LogBlueprintUserMessages: {text}")

    @in_world("""void QuitGame(APlayerController* SpecificPlayer, EQuitPreference QuitPreference,
        bool bIgnorePlatformRestrictions)""")
    def quit(self, context, *how):
        """Exits the game."""
        self.engine.log.append("Cmd: quit")  # The process stays, so that a test can see that this was reached.
        self.engine.stop_play()

    @ufunction("static pure FString GetEngineVersion()")
    def version(self):
        return self.engine.version

    @ufunction("static pure FString GetGameName()")
    def game_name(self):
        return "StandIn"

    @ufunction("static pure int64 GetFrameCount()")
    def frame(self):
        return self.engine.frame

    @ufunction("static pure FString GetProjectDirectory()")
    def project(self):
        return f"{self.engine.project.resolve().as_posix()}/"

    @ufunction("static pure FString GetProjectSavedDirectory()")
    def saved(self):
        return f"{self.project()}Saved/"

    @ufunction("static pure bool IsValid(UObject* Object)")
    def is_valid(self, obj):
        """Whether the object is neither null nor destroyed."""
        return obj is not None

    @ufunction("static pure FString GetPathName(UObject* Object)")
    def path_name(self, obj):
        return obj.path if obj else "None"

    @ufunction("static pure UObject* Conv_SoftObjectReferenceToObject(TSoftObjectPtr<UObject> SoftObject)")
    def resolved(self, path):
        """The object if it is in memory. Nothing is loaded."""
        return self.engine.find(path)

    @ufunction("static pure FString GetObjectName(UObject* Object)")
    def object_name(self, obj):
        return obj.name if obj else "None"

    @ufunction("static pure FString GetDisplayName(UObject* Object)")
    def display_name(self, obj):
        """An actor's label in the editor, and otherwise the object's name."""
        return obj.get_label() if self.engine.editor and isinstance(obj, Actor) else obj and obj.name

    @ufunction("static UObject* LoadAsset_Blocking(TSoftObjectPtr<UObject> Asset)")
    def load_asset(self, path):
        return self.engine.find(path, load=True)

    @ufunction("static TSubclassOf<UObject> LoadClassAsset_Blocking(TSoftClassPtr<UObject> AssetClass)")
    def load_class(self, path):
        found = self.engine.find(path, load=True)
        return found if isinstance(found, UClass) else None

    @ufunction("static int32 BeginTransaction(FString Context, FText Description, UObject* PrimaryObject)")
    def begin(self, context, description, primary):
        """Opens an undo entry, or nests in the open one. Gives the number open before, or -1 outside the editor."""
        return self.engine.history.begin(description) if self.engine.editor else -1

    @ufunction("static int32 EndTransaction()")
    def end(self):
        return self.engine.history.end() if self.engine.editor else -1

    @ufunction("static void CancelTransaction(int32 Index)")
    def cancel(self, index):
        if index >= 0:
            self.engine.history.cancel()

    @ufunction("static void TransactObject(UObject* Object)")
    def transact(self, obj):
        """Records an object in the open undo entry. Call it before changing the object."""
        if obj and not isinstance(obj, UClass):
            obj.modify()


class KismetMathLibrary(FunctionLibrary):
    """Arithmetic."""

    @ufunction("static pure bool ClassIsChildOf(TSubclassOf<UObject> TestClass, TSubclassOf<UObject> ParentClass)")
    def is_child(self, child, parent):
        return bool(child) and child.is_child_of(parent)


def _stored(target):
    """The pixels as the target's format keeps them, in RGBA: bytes for the eight-bit formats."""
    size, kind = (target.SizeY, target.SizeX, 4), target.RenderTargetFormat
    pixels = np.array(np.broadcast_to(target.ClearColor, size) if target.pixels is None else target.pixels, np.float32)
    channels = 4 if "RGBA" in kind else 2 if "RG" in kind else 1
    pixels[..., channels:] = (0, 0, 0, 1)[channels:]
    if kind.endswith("f"):
        return np.minimum(pixels, 65504).astype(np.float16) if "16" in kind else pixels
    stored = (np.clip(pixels, 0, 1) * 255 + 0.5).astype(np.uint8)
    if kind.endswith("SRGB"):
        stored[..., :3] = srgb_bytes(pixels[..., :3])
    return stored


def _radiance(pixels):
    """A Radiance .hdr file, whose channels share an exponent and keep eight bits each."""
    rgb = np.maximum(pixels[..., :3].astype(np.float32), 0)
    exponent = np.frexp(rgb.max(axis=-1, keepdims=True))[1]
    rgbe = np.concatenate([np.ldexp(rgb, 8 - exponent), (exponent + 128) * rgb.any(axis=-1, keepdims=True)], axis=-1)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {rgb.shape[0]} +X {rgb.shape[1]}\n"
    return header.encode() + rgbe.astype(np.uint8).tobytes()


class KismetRenderingLibrary(FunctionLibrary):
    """Render targets."""

    @in_world("""UTextureRenderTarget2D* CreateRenderTarget2D(int32 Width = 256, int32 Height = 256,
        ETextureRenderTargetFormat Format = RTF_RGBA16f, FLinearColor ClearColor = (R=0,G=0,B=0,A=1),
        bool bAutoGenerateMipMaps, bool bSupportUAVs)""")
    def create(self, context, width, height, kind, clear, *options):
        state = {"SizeX": width, "SizeY": height, "RenderTargetFormat": kind, "ClearColor": clear, "transient": True}
        return self.engine.create(TextureRenderTarget2D, context, **state) if width > 0 and height > 0 else None

    @ufunction(f"static void ReleaseRenderTarget2D({TARGET})")
    def release(self, target):
        if target:
            target.pixels, target.released = None, True

    @ufunction(f"static void ResizeRenderTarget2D({TARGET}, int32 Width = 256, int32 Height = 256)")
    def resize(self, target, width, height):
        if target and width > 0 and height > 0:
            target.SizeX, target.SizeY, target.pixels = width, height, None

    @ufunction(f"static void ExportRenderTarget({CONTEXT}, {TARGET}, FString FilePath, FString FileName)")
    def export(self, context, target, folder, name):
        """Writes the target to the engine's disk: PNG if it has eight bits, HDR if not, whatever the name says."""
        if not target or target.released or not folder or not name:
            self.engine.log.append("Blueprint: Warning: ExportRenderTarget: needs a live target, a path and a name.")
            return
        file, pixels = Path(self.engine.project, folder, name), _stored(target)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            if pixels.dtype == np.uint8:
                Image.fromarray(pixels).save(file, "PNG", compress_level=1)
            else:
                file.write_bytes(_radiance(pixels))
        except OSError:
            self.engine.log.append("Blueprint: Warning: ExportRenderTarget: FileWrite failed to create.")

    @ufunction(f"static bool ReadRenderTarget({CONTEXT}, {TARGET}, TArray<FColor>& OutSamples, bool bNormalize = true)")
    def read(self, context, target, normalize):
        """Every pixel as an eight-bit sRGB colour. Slow."""
        if not target or target.released:
            return None
        pixels = _stored(target)
        return True, (pixels if pixels.dtype == np.uint8 else srgb_bytes(pixels))[..., [2, 1, 0, 3]].reshape(
            -1, 4
        ).tolist()

    @ufunction(f"""static bool ReadRenderTargetRaw({CONTEXT}, {TARGET}, TArray<FLinearColor>& OutLinearSamples,
        bool bNormalize = true)""")
    def read_raw(self, context, target, normalize):
        """Every pixel as it is stored, so from 0 to 255 for eight bits. Normalising squeezes floats into 0 to 1."""
        if not target or target.released:
            return None
        pixels = _stored(target).reshape(-1, 4)
        scale = max(float(pixels.max()), 1) if normalize and pixels.dtype != np.uint8 else 1
        return True, (pixels.astype(float) / scale).tolist()


declare("AssetRegistry", UObject, "The interface of the asset registry.", "AssetRegistry")


class AssetRegistryImpl(UObject, module="AssetRegistry"):
    """Knows every asset, loaded or not."""

    @ufunction("""const bool GetAssetsByClass(FTopLevelAssetPath ClassPathName, TArray<FAssetData>& OutAssetData,
        bool bSearchSubClasses)""")
    def by_class(self, class_path, subclasses):
        wanted = self.engine.find_class(".".join(class_path))
        return bool(wanted), [
            (package, package.rpartition("/")[0], name, "None", uclass.path.split("."))
            for name, package, _, uclass in self.engine.assets()
            if wanted in uclass.lineage[: None if subclasses else 1]
        ]


class AssetRegistryHelpers(UObject, module="AssetRegistry"):
    """The way to the asset registry."""

    @ufunction("static pure TScriptInterface<UAssetRegistry> GetAssetRegistry()")
    def registry(self):
        return self.engine.default_object(AssetRegistryImpl.cls)
