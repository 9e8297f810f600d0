"""Sweeps a robot arm from a loop of its own, and saves what a camera on its wrist saw.

Start the service first, then: python examples/04_control_loop.py [URL]
"""

import math
import sys

from PIL import Image

from scenewright.client import Camera, Client

with Client(*sys.argv[1:2]) as client:
    scene = client.create("robot_table")
    arm = scene.actor("robot arm")
    wrist = Camera(160, 120, location=(24, 0, 30), rotation=(-35, 0, 0), fov=80, on=arm, joint="wrist_flex")

    with scene.control() as loop:
        while loop.state.time < 1:
            loop.step({arm.id: {"shoulder_pan": 40 * math.sin(loop.state.time * math.pi / 2)}})
        state = loop.step(frames=15, cameras=[wrist])
        print(f"The base stands at {state.joints[arm.id]['shoulder_pan']:.0f} degrees after {state.time:.1f} s.")
        Image.fromarray(state.images[0]).save("wrist.png")
        print(loop.keep("Swept the arm").summary)
