"""The `download` tool, which tells where the scene can be downloaded. The file is written when it is fetched."""

from typing import Any, Literal

from scenewright.client.exports import export_named
from scenewright.exchange.export.exporter import require_usd
from tools.context import Context
from tools.registry import Example, Outcome, tool
from tools.values import Strict

_TITLES = {"glb": "GLB", "usdz": "USD", "csv": "a spreadsheet", "scenewright": "an archive", "mjcf.zip": "MJCF"}
_TITLES |= {"bvh": "BVH", "animated.glb": "an animated GLB"}


class Download(Strict):
    format: Literal["glb", "usdz", "csv", "scenewright", "mjcf.zip", "bvh", "animated.glb"] = "glb"


@tool(Example("export the scene as USD", {"format": "usdz"}), edits=False)
def download(context: Context, args: Download) -> Outcome:
    """Gives the address from which the whole scene downloads as a file. csv is a layout for a spreadsheet, and
    scenewright an archive with the history. bvh and animated.glb hold the latest motion."""
    if args.format == "usdz":
        require_usd()
    draft, kept_as = context.draft, context.revision_later()
    result: dict[str, Any] = {"state": "The user is given the address when this request ends."}

    def offer() -> str:
        """After the commit, which gives the request's own edits their revision."""
        revision = kept_as()
        path = export_named(f"scene.{args.format}")
        address = f"/v1/scenes/{draft.past.scene_id}/{path}?revision={revision}"
        result.update(state="offered", download=address, export=path, revision=revision)
        return f"Revision {revision} can be downloaded as {_TITLES[args.format]} from {address}"

    draft.afterwards.append(offer)
    return Outcome(result, is_silent=True)
