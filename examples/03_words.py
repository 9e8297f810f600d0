"""Asks for a change in words, shows which tools the model chose, and takes the change back.

python3 examples/03_words.py [http://127.0.0.1:8000]
"""

import sys

from rest import new_scene, send

scene = new_scene("living_room")
if not send("/healthz")["model"]["ready"]:
    print("The model is not ready yet, so this may take a while.")

answer = send(f"{scene}/messages", {"text": "put a red vase on the coffee table"})
for step in answer["calls"]:
    print(f"  {step['tool']} {step['arguments']}")
print(f"{answer['status']}: {answer['reply']}")
if not any(answer["changes"].values()):
    sys.exit(1)

print(send(f"{scene}/tools/undo", {})["summary"])
