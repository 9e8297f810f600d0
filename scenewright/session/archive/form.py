"""What an archive holds. docs/storage.md describes it."""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from scenewright.store.database import Kind
from scenewright.store.package import Form
from scenewright.store.requests import Request

# Raise the version when this or an actor's record gains a field, which an older reader would silently drop.
FORM = Form("archive", 2, most_files=100_000, most_bytes=4 << 30, most_at_once=256 << 20)
MAX_ARCHIVE_BYTES = 1 << 30
SCENE, START, REVISIONS, REQUESTS, TURNS = (
    "scene.json",
    "start.json",
    "revisions.jsonl",
    "requests.jsonl",
    "conversation.jsonl",
)

Count = Annotated[int, Meta(ge=0, le=2**53)]
Moment = Annotated[float, Meta(ge=0, le=1e11)]  # seconds since 1970
Name = Annotated[str, Meta(min_length=1, max_length=1000)]
AssetName = Annotated[str, Meta(pattern=r"^\w{1,200}\Z")]


class Checkpoint(Struct):
    name: Name
    revision: Count
    time: Moment


class Named(Struct):
    path: str  # pinned
    description: Annotated[str, Meta(max_length=10_000)] = ""
    kit: Annotated[str, Meta(max_length=1000)] = ""


class Scene(Struct):
    name: Name
    template: Name
    revision: Count
    last_actor: Count
    checkpoints: list[Checkpoint]  # the oldest first
    assets: dict[AssetName, Named]
    skies: dict[AssetName, str]


class Revision(Struct):
    number: Count
    kind: Kind
    steps: Count
    title: Annotated[str, Meta(max_length=1000)]
    time: Moment
    subjects: tuple[str, ...]
    diff: Raw  # as the store has it


class RecordedRequest(Struct):
    revision: Count
    request: Request


class Turn(Struct):
    time: Moment
    text: str
    reply: Raw
