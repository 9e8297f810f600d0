"""Checks of frames and transactions: order, timing, and putting things back."""

import contextlib
import time

from scenewright.core.errors import Conflict, InvalidInput, NotFound, Refused
from scenewright.engines.conformance.bench import (
    CUBE,
    LABEL,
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
from scenewright.engines.unreal.applying import transaction
from scenewright.engines.unreal.link import call
from scenewright.engines.unreal.needed import SYSTEM
from scenewright.engines.unreal.rounds import returned
from scenewright.reflection.calls import invoke, result_of
from scenewright.reflection.structs import vector
from scenewright.scene.records import ZERO

_COUNT = invoke("KismetSystemLibrary", "GetFrameCount")
_LONGER_THAN_A_FRAME = 0.15
_TICK_SECONDS = 3.0  # An editor in the background ticks only a few times a second.
_ONE_CLIENT = "SPEAR serves one client at a time. Stop any other, such as `scenewright serve`."


class _Abandoned(Exception):
    pass


def _results(bench: Bench) -> str:
    *_, place = bench.engine.submit(
        [
            invoke(
                "EditorActorSubsystem", "SpawnActorFromObject", ObjectToUse=CUBE, Location=vector(bench.at((0, 9, 0)))
            ),
            invoke(result_of(0), "K2_GetActorLocation"),
            invoke("EditorActorSubsystem", "SpawnActorFromObject", ObjectToUse=CUBE, Location=result_of(1)),
            invoke(result_of(2), "K2_GetActorLocation"),
        ]
    )
    expect_near(bench.offset(place), (0, 9, 0), "The offset of a cube spawned where another was")
    return "one call's result served as the next one's target and argument"


def _end(bench: Bench) -> str:
    cube = bench.spawn()
    _, place = bench.engine.submit([bench.moving(cube, (40, 0, 0))], [invoke(cube, "K2_GetActorLocation")])
    expect_near(bench.offset(place), (40, 0, 0), "The offset that `end` saw")
    with refused(InvalidInput, "A move in `end`"):
        bench.engine.submit([], [bench.moving(cube, ZERO)])
    bench.expect_at(cube, (40, 0, 0), "The offset after a refused move")
    return "`end` sees what `begin` did, and may only read"


def _counts(bench: Bench) -> str:
    first, last = bench.engine.submit([_COUNT], [_COUNT])
    deadline = time.monotonic() + _TICK_SECONDS
    while bench.engine.submit([_COUNT])[0] <= first:
        expect(time.monotonic() < deadline, f"The frame count stays at {first}.")
        time.sleep(0.02)
    if not bench.engine.capabilities.same_frame_reads:
        raise Lacking("the engine ticks, but cannot hold a frame, so `end` may read a later one than `begin` changed")
    with bench.engine.frame():
        (first,) = bench.engine.send([_COUNT])
        time.sleep(_LONGER_THAN_A_FRAME)
        bench.engine.advance()
        (last,) = bench.engine.send([_COUNT])
    expect(0 <= last - first <= 1, f"`begin` ran in frame {first}, and `end` in frame {last}.")
    return "the engine ticks, and `end` reads the frame that `begin` changed"


def _stepping(bench: Bench) -> str:
    engine, counts = bench.engine, []
    if not engine.capabilities.single_step:
        with refused(InvalidInput, "A single step, which this engine does not have,"):
            engine.submit([], single_step=True)
        raise Lacking("this engine has none, and says so when asked")
    try:
        for _ in range(3):
            counts += engine.submit([_COUNT], single_step=True)
            expect(engine.held, "The engine is not held after a single step.")
            time.sleep(_LONGER_THAN_A_FRAME)
    finally:
        engine.submit([])
    expect_equal([each - counts[0] for each in counts], [0, 1, 2], "The frame count over three steps")
    return "three steps were three frames in a row"


def _bad_calls(bench: Bench) -> str:
    cube = bench.spawn()
    bad = {
        "An unknown function": (NotFound, invoke(cube, "K2_SetActorLocatoin")),
        "A misspelt parameter": (InvalidInput, invoke(cube, "SetActorScale3D", NewScale=vector((2, 2, 2)))),
        "Text for a vector": (InvalidInput, invoke(cube, "K2_SetActorLocation", NewLocation="up")),
        "A NaN": (InvalidInput, bench.moving(cube, (float("nan"), 0, 0))),
        "An unknown mobility": (InvalidInput, invoke(mesh_of(cube), "SetMobility", NewMobility="Loose")),
    }
    for what, (kind, each) in bad.items():
        with bench.engine.frame():  # Nothing is rolled back while it is open, so a move that was sent would show.
            with refused(kind, what):
                bench.engine.send([bench.moving(cube, (100, 0, 0)), each])
            bench.expect_at(cube, ZERO, "The offset after a refused batch")
    return f"{len(bad)} kinds were refused before the good call ahead of them ran"


def _rollback(bench: Bench) -> str:
    engine, cube = bench.engine, bench.spawn()
    before = engine.snapshot()
    with refused(Refused, "Moving a Static actor"), engine.frame():
        engine.send([bench.moving(cube, (100, 0, 0)), invoke(mesh_of(cube), "SetMobility", NewMobility="Static")])
        bench.spawn()
        bench.expect_at(cube, (100, 0, 0), "The offset in mid-frame")
        engine.send([bench.moving(cube, (200, 0, 0))])
    bench.expect_at(cube, ZERO, "The offset after a failed frame")
    expect_equal(bench.read(mesh_of(cube), "Mobility"), "Movable", "The mobility after a failed frame")
    expect(engine.snapshot() == before, "The failed frame left a change behind.")
    return "a frame that failed halfway left nothing behind"


def _nesting(bench: Bench) -> str:
    engine, cube = bench.engine, bench.spawn()
    with contextlib.suppress(_Abandoned), engine.transaction():
        with engine.transaction():
            engine.submit([bench.moving(cube, (10, 0, 0))])
        with contextlib.suppress(_Abandoned), engine.transaction():
            engine.submit([bench.moving(cube, (20, 0, 0))])
            raise _Abandoned
        bench.expect_at(cube, (10, 0, 0), "The offset after an inner transaction failed")
        raise _Abandoned
    bench.expect_at(cube, ZERO, "The offset after the outer one failed")
    return "an inner one fails alone, and an outer one takes all with it"


def _diffs(bench: Bench) -> str:
    engine, cube = bench.engine, bench.spawn()
    with engine.transaction() as journal:
        engine.submit([bench.moving(cube, (0, 60, 0))])
        added = bench.spawn(CUBE, (0, -200, 0))
    change = engine.diff(journal)
    expect_equal(tuple(change.changes().added + change.changes().modified), (added, cube), "What changed")
    engine.apply(change.inverse())
    bench.expect_at(cube, ZERO, "The offset after undo")
    with refused(NotFound, "A call on an actor that undo took away"):
        bench.call(added, "K2_GetActorLocation")
    engine.apply(change)
    bench.expect_at(cube, (0, 60, 0), "The offset after redo")
    bench.expect_at(added, (0, -200, 0), "The offset of the cube that redo brought back")
    engine.submit([bench.moving(cube, (0, 90, 0))])
    with refused(Conflict, "Undoing a move that a later one has overtaken"):
        engine.apply(change.inverse())
    bench.expect_at(cube, (0, 90, 0), "The offset after a conflict")
    return "a diff applies both ways, and not over a later edit"


def _lasting(bench: Bench) -> str:
    """The only check that makes entries in the editor's undo history."""
    level = bench.editor()
    draft = Stage(level.truth, bench.library, new_id=level.new_id)
    with draft.transaction() as journal:
        (cube,) = draft.spawn([bench.spawning(level.project.pin_mesh(CUBE))])
    kept = level.keep(object(), draft.diff(journal), "doctor's test").diff
    (label,) = asked(level, call(path_of(level, cube), "GetActorLabel", bCreateIfNone=False))
    level.keep(object(), kept.inverse(), "undo of doctor's test")
    depth, _ = asked(level, transaction("doctor's test"), call(SYSTEM, "EndTransaction"))
    expect_equal(returned(label), LABEL, "The label of a lasting cube")
    expect(cube not in level.mirror.seen, "The cube is still there after its undo.")
    expect(returned(depth) == 0, "An entry of the editor's undo history is still open.")
    return "a lasting edit and its undo were sent as one entry each; those two stay in the editor's undo history"


CHECKS = (
    Check("Results in later calls", _results),
    Check("Begin and end", _end),
    Check("Same-frame reads", _counts, _ONE_CLIENT, {"Remote Control": "Close any dialog in the editor."}),
    Check("Single stepping", _stepping, _ONE_CLIENT),
    Check("Bad calls", _bad_calls),
    Check("Rollback", _rollback),
    Check("Nested transactions", _nesting),
    Check("Undo and redo", _diffs),
    Check("The editor's undo", _lasting, "Let go of anything that you are dragging in the editor, and run this again."),
)
