"""Calls Unreal's own functions in one frame, then shows that a frame which fails leaves nothing behind.

python3 examples/02_transaction.py [http://127.0.0.1:8000]
"""

from typing import Any

from rest import Problem, new_scene, send


def call(target: Any, function: str, **args: Any) -> dict[str, Any]:
    return {"target": target, "function": function, "args": args}


def at(x: float, y: float, z: float) -> dict[str, float]:
    return {"X": x, "Y": y, "Z": z}


scene = new_scene("empty")
spawn = call("EditorActorSubsystem", "SpawnActorFromObject", ObjectToUse="/Engine/BasicShapes/Cube.Cube")
cube = {"result": 0}  # Whatever the frame's first call returns.
lift = call(cube, "K2_SetActorLocation", NewLocation=at(0, 0, 50))
trace = call("KismetSystemLibrary", "LineTraceSingle", Start=at(0, 0, 500), End=at(0, 0, 0))

frame = {"begin": [spawn, call(cube, "SetMobility", InMobility="Movable"), lift], "end": [trace]}
hit = send(f"{scene}/transactions", frame)["results"][-1]["OutHit"]
print(f"A ray from above meets the cube at Z = {hit['ImpactPoint']['Z']:g} cm.")

before = send(scene)
try:
    send(f"{scene}/transactions", {"begin": [spawn, lift]})  # As in Unreal, a new mesh actor is Static.
except Problem as problem:
    print(f"Refused: {problem}")
print(f"The scene is as it was: {send(scene) == before}")
