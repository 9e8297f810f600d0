"""Furnishes an empty scene by relations, with no model and no coordinates, and saves dining.png.

python3 examples/01_tools.py [http://127.0.0.1:8000]
"""

from pathlib import Path

from rest import new_scene, send

scene = new_scene("empty")
for tool, arguments in [
    ("add", {"asset": "dining table"}),
    ("add", {"asset": "chair", "count": 4, "relation": "around", "anchor": "table"}),
    ("add", {"asset": "bowl", "color": "white", "relation": "on", "anchor": "table"}),
    ("drop", {"asset": "apple", "count": 3, "anchor": "bowl"}),
    ("look", {"target": "table"}),
]:
    print(send(f"{scene}/tools/{tool}", arguments)["summary"])

Path("dining.png").write_bytes(send(f"{scene}/view.png?width=960"))
print("Saved dining.png")
