"""The page in a browser tab, used as a person uses it."""

import base64
import io
import json
import re
import struct

import numpy as np
from PIL import Image
from playwright.sync_api import expect

PATIENCE_MS = 60_000


def address_of(scene):
    return f"{scene.service.url}/?scene={scene.id}"


class Tab:
    """`sent` and `frames` hold the messages and frame headers that crossed its WebSocket."""

    def __init__(self, page):
        self.page, self.sent, self.frames = page, [], []
        self._errors, self._allowed = [], []
        self.canvas, self.box = page.locator("#picture"), page.get_by_role("textbox", name="Request")
        self.selected = page.get_by_role("listbox").get_by_role("option", selected=True)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda line: line.type in ("error", "warning") and self._errors.append(line.text))
        page.on("websocket", self._listen)

    def _listen(self, socket):
        def received(data):
            if isinstance(data, bytes):
                self.frames.append(json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]]))

        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))
        socket.on("framereceived", received)

    def allow_errors(self, pattern):
        """Chromium logs every refused request, also one that the page goes on to explain."""
        self._allowed.append(pattern)

    def unexpected_errors(self):
        return [error for error in self._errors if not any(re.search(each, error) for each in self._allowed)]

    def messages(self, kind):
        return [message for message in self.sent if message["type"] == kind]

    def ready(self):
        expect(self.page.locator("#curtain")).to_be_hidden()
        expect(self.page.locator("#connection")).to_have_text("Live")
        return self

    def until(self, condition):
        for _ in range(PATIENCE_MS // 20):
            if condition():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("The page never got there.")

    def shows(self, revision):
        expect(self.canvas).to_have_attribute("data-revision", str(revision))

    def settled(self):
        """The header of the refined frame that answers the last camera message."""

        def answered():
            frame, camera = self.frames[-1], self.messages("camera")[-1]
            return frame["refined"] and all(frame[key] == camera[key] for key in ("view", "width", "height"))

        self.until(answered)
        expect(self.canvas).to_have_attribute("data-refined", "true")
        return self.frames[-1]

    def picture(self):
        self.settled()
        png = base64.b64decode(self.canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.locator("#inspector").get_by_label(name, exact=True)

    def row(self, label):
        return self.page.get_by_role("listbox").get_by_role("option", name=label, exact=True)

    def enter(self, name, text):
        self.field(name).fill(text)
        self.field(name).press("Enter")

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def reply(self, index=0):
        reply = self.page.locator(".reply").nth(index)
        expect(reply).to_be_visible()
        return reply

    def drag(self, right, down, button="left"):
        box = self.canvas.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down(button=button)
        self.page.mouse.move(x + right, y + down, steps=4)
        self.page.mouse.up(button=button)

    def place_of(self, actor):
        """Where the middle of an actor's top is on the canvas, by a pinhole camera independent of the page's."""
        view, box = self.settled()["view"], self.canvas.bounding_box()
        low, high = (vector(actor["bounds"][side]) for side in ("min", "max"))
        offset = np.array([*(low + high)[:2] / 2, high[2]]) - vector(view["location"])
        pitch, yaw = np.radians([view["rotation"]["Pitch"], view["rotation"]["Yaw"]])
        forward = np.array([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)])
        right = np.array([-np.sin(yaw), np.cos(yaw), 0])
        scale = box["width"] / 2 / np.tan(np.radians(view["fov"] / 2)) / (offset @ forward)
        up = np.cross(forward, right)
        return {"x": box["width"] / 2 + scale * offset @ right, "y": box["height"] / 2 - scale * offset @ up}


def vector(document):
    return np.array([document[axis] for axis in "XYZ"])


def red_pixels(picture):
    return int(((picture[..., 0] > 130) & (picture[..., 1:].max(axis=-1) < 45)).sum())
