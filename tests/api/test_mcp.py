"""With the official SDK's client."""

import base64
import io
import json

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image, ImageStat
from websockets.sync.client import connect

from tests.service import Service


def over_stdio(service):
    command, *arguments = service.command("mcp")
    return StdioServerParameters(command=command, args=arguments, env=service.environment | {"SCENEWRIGHT_PORT": "0"})


@pytest.mark.parametrize("door", ["http", "http, as older clients", "stdio"])
def test_the_registry_is_served_and_its_edits_reach_viewers(scene, door):
    service = scene.service

    async def use():
        server = over_stdio(service) if door == "stdio" else f"{service.url}/mcp"
        async with Client(server, mode="legacy" if "older" in door else "auto") as client:
            return (
                (await client.list_tools()).tools,
                await client.call_tool("add", {"asset": "vase", "relation": "on", "anchor": "sofa", "label": "꽃병"}),
                await client.call_tool("paint", {"scene": scene.id, "target": "cushion", "color": "red"}),
                await client.call_tool("see", {"scene": scene.id, "target": "꽃병"}),
            )

    with connect(scene.stream_url, proxy=None, max_size=None, max_queue=None) as socket:
        events = (json.loads(each) for each in socket if isinstance(each, str))
        next(events)
        tools, added, unclear, seen = anyio.run(use)
        assert next(each for each in events if each["type"] == "changes")["actors"][0]["label"] == "꽃병"
    registry = {each["name"]: each["parameters"]["properties"] for each in service.http.get("/v1/tools").json()}
    served = {each.name: each.input_schema["properties"] for each in tools}
    assert all(served[name].items() >= properties.items() for name, properties in registry.items())
    assert added.structured_content["changes"] == {"added": [scene.actor("꽃병")["id"]]}
    assert unclear.is_error and scene.actor("white cushion")["id"] in unclear.content[0].text
    for result in (added, seen):
        assert contrast(result.content[1].data) > 20


def contrast(data):
    return ImageStat.Stat(Image.open(io.BytesIO(base64.b64decode(data))).convert("L")).stddev[0]


def test_stdio_starts_a_service_of_its_own_and_stops_it(tmp_path):
    async def use():
        async with Client(over_stdio(Service(tmp_path))) as client:
            await client.call_tool("new_scene", {"template": "empty", "name": "mine"})
            await client.call_tool("add", {"asset": "cube", "picture": False})
            assert (tmp_path / "address.txt").exists()
            return await client.call_tool("describe", {})

    assert "cube" in anyio.run(use).content[0].text
    assert not (tmp_path / "address.txt").exists()


def test_a_foreign_site_cannot_use_it(service):
    assert service.http.post("/mcp", json={}, headers={"Origin": "http://example.invalid"}).status_code == 403
