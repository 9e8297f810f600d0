"""What the REST routes take and give."""

import base64
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from agent.usage import Usage
from tools.batches import MAX_BATCH_CALLS, BatchCall
from tools.context import Viewpoint
from tools.reflected import MAX_CALLS
from tools.values import Actor, Changes, RequestText, Step, Strict, Vector, View, Words

Consent = Annotated[
    list[Words], Field(max_length=100, description="What may run though it cannot be undone, as a refusal named it.")
]


class Problem(BaseModel):
    """An RFC 9457 problem document."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str


class NewScene(Strict):
    template: Words = "empty"
    name: Words | None = None


class Template(BaseModel):
    name: str
    description: str


class SceneSummary(BaseModel):
    id: str
    name: str
    template: str
    revision: int
    updated: float = Field(description="Seconds since 1970.")


class Scene(BaseModel):
    id: str
    name: str
    template: str
    revision: int
    view: View
    actors: list[Actor]
    actor_count: int
    can_undo: bool
    can_redo: bool


class Revision(BaseModel):
    revision: int
    kind: Literal["create", "edit", "undo", "redo", "outside"] = Field(
        description="Someone made an outside one in Unreal."
    )
    title: str
    time: float
    undone: bool = Field(description="An edit that has been taken back.")
    has_motion: bool = Field(description="Physics led to it, and its frames are kept.")


class Playback(BaseModel):
    state: Literal["idle", "running", "paused"]
    time: float = Field(description="How many seconds the running physics has come, or the last one lasted.")
    revision: int | None = Field(description="While idle, the latest revision, if it has motion.")


class PlaybackControl(Strict):
    action: Literal["pause", "resume", "step"]
    frames: int = Field(1, ge=1, le=18_000, description="How many of 1/30 s a step lets pass.")


class Checkpoint(BaseModel):
    name: str
    revision: int
    time: float


class Comparison(BaseModel):
    revision: int
    changes: Changes
    before: list[Actor] = Field(description="The removed and modified actors, as they were.")
    after: list[Actor] = Field(description="The added and modified actors.")
    before_picture: str = Field(description="The URL path of a PNG.")
    after_picture: str


class Preview(BaseModel):
    """A change that viewers see, and that is kept only if it is accepted."""

    id: str
    summary: str
    changes: Changes


class Standpoint(Strict):
    view: View | None = Field(None, description="What left and right refer to; by default the scene's saved view.")
    selection: list[Words] = Field([], max_length=1000, description='The actor ids that "this" refers to.')
    point: Vector | None = Field(None, description='The place that "there" refers to.')

    consent: Consent = Field([])

    def viewpoint(self) -> Viewpoint:
        point = self.point.values() if self.point else None
        return Viewpoint(self.view.record() if self.view else None, self.selection, point, self.consent)


class Message(Standpoint):
    text: RequestText
    preview: bool = Field(False, description="Shows the change, and waits for it to be accepted or discarded.")


class RecordedCall(Strict):
    tool: Words
    arguments: dict[str, Any] = Field({})
    ids: list[Annotated[str, Field(pattern=r"^a[1-9][0-9]{0,11}$")]] = Field([], description="For the actors it makes.")
    edition: int = Field(1, ge=1, description="Of the tool, when the call was recorded.")


class RecordedRequest(Standpoint):
    title: str = Field("", max_length=100_000)
    calls: list[RecordedCall] = Field(max_length=10_000)
    subjects: list[Words] = Field([], description='The actor ids that "it" refers to.')


class Replay(NewScene):
    requests: list[RecordedRequest] = Field(max_length=100_000)


class Replayed(BaseModel):
    scene: Scene
    fingerprint: str = Field(description="The same for scenes that agree to a hundredth of a centimetre.")


class Candidate(BaseModel):
    id: str
    label: str
    description: str


class Reply(BaseModel):
    status: Literal["done", "question", "refused", "failed", "preview"] = Field(
        description="preview only if asked for."
    )
    reply: str
    revision: int
    changes: Changes
    calls: list[Step]
    candidates: list[Candidate] = Field([], description="What a question asks to choose between.")
    readings: list[str] = Field([], description="What an unsure model thinks may be meant. Answer with one's number.")
    note: str | None = Field(None, description="The model's own words, which nothing has checked.")
    preview: str | None = Field(None, description="The id by which to accept or discard it.")
    consent: list[str] = Field([], description="To agree to what cannot be undone, send the message again with this.")
    unconfirmed: list[str] = Field([], description="The ids that an engine, lost in mid-write, may have changed.")
    usage: Usage | None = Field(None, description="What the model spent on it. Null if no model was asked.")


class Turn(BaseModel):
    """One request of a scene's conversation."""

    id: int
    time: float
    text: str
    reply: Reply


class ToolDescription(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="The JSON Schema of the arguments.")
    examples: list[dict[str, Any]]


class ToolResult(BaseModel):
    revision: int
    changes: Changes
    result: dict[str, Any]
    summary: str
    preview: str | None = Field(None, description="The id by which to accept or discard it, if that was asked for.")

    def with_picture(self, jpeg: bytes | None) -> "ToolResult":
        if jpeg:
            self.result["picture"] = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
        return self


class Batch(Standpoint):
    calls: list[BatchCall] = Field(min_length=1, max_length=MAX_BATCH_CALLS)
    title: Words | None = Field(None, description="For the history. By default, what was done.")


class BatchStep(BaseModel):
    changes: Changes
    result: dict[str, Any]
    summary: str


class BatchResult(BaseModel):
    revision: int
    changes: Changes
    calls: list[BatchStep]
    summary: str
    preview: str | None = Field(None, description="The id by which to accept or discard it, if that was asked for.")


class Transaction(Strict):
    """A call is {target, function, args}, {target, property} to read, or {target, property, value} to write."""

    begin: list[dict[str, Any]] = Field([], max_length=MAX_CALLS)
    end: list[dict[str, Any]] = Field([], max_length=MAX_CALLS, description="Run after the tick, and only read.")
    consent: Consent = Field([])


class TransactionResult(BaseModel):
    revision: int
    changes: Changes
    results: list[Any] = Field(description="One for each call of `begin`, then of `end`.")


class ReflectedParam(BaseModel):
    name: str
    type: str
    out: bool


class ReflectedMember(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    class_name: str = Field(alias="class")
    name: str
    description: str
    json_schema: dict[str, Any] = Field(alias="schema", description="Of a function's arguments, or a property's value.")


class ReflectedFunction(ReflectedMember):
    params: list[ReflectedParam]
    returns: str | None
    static: bool
    pure: bool = Field(description="Only reads, and so may stand in `end`.")
    partial: bool = Field(description="It may have parameters and a result that the engine has not told.")


class ReflectedProperty(ReflectedMember):
    type: str
    writable: bool


class Reflection(BaseModel):
    functions: list[ReflectedFunction]
    properties: list[ReflectedProperty]


class Stopped(BaseModel):
    stopped: int


class Credentials(Strict):
    token: str = Field(max_length=1000)


class AssetKind(BaseModel):
    name: str
    synonyms: list[str]
    category: str
    description: str


class Catalogue(BaseModel):
    assets: list[AssetKind]
    materials: list[str]


class ModelStatus(BaseModel):
    name: str
    ready: bool
    kind: Literal["local", "endpoint"]
    destination: str = Field(description="Where text and pictures go, in words.")
    detail: str = Field(description="What it is doing, or why it is not ready.")
    progress: float | None = Field(description="From 0 to 1 while it downloads or loads.")
    failed: bool


class ModelSettings(BaseModel):
    base_url: str | None = Field(description="An OpenAI-compatible endpoint; null means the local model.")
    model: str
    has_key: bool
    status: ModelStatus


class ModelChoice(Strict):
    base_url: Words | None = None
    model: Words | None = None
    api_key: str | None = Field(
        None, max_length=1000, description="Null keeps the key already given for this endpoint; empty forgets it."
    )


class EngineCapabilities(BaseModel):
    same_frame_reads: bool = Field(description="`end` sees the very frame that `begin` changed.")
    single_step: bool
    forking: bool = Field(description="A preview leaves the engine alone. Without it, one is put in and taken out.")
    passes: list[str]


class EngineStatus(BaseModel):
    kind: Literal["stage", "remote-control", "spear"]
    state: Literal["ready", "absent", "playing"]
    detail: str = Field("", description="Why it is not ready, and what to do.")
    capabilities: EngineCapabilities
    address: str | None = None
    version: str | None = None
    editor: bool = Field(False, description="The level is open in an editor, and can be saved.")
    scene: str | None = Field(None, description="The id of the scene of the level that is open, or was last.")
    level: str | None = None
    view: View | None = Field(None, description="The editor's camera.")
    selection: list[str] = Field([], description="The ids of what is selected in the editor.")
    unsaved: list[str] = []
    removed: int = Field(0, description="How many actors are removed but only hidden, until they are purged.")
    unconfirmed: list[str] = Field([], description="The ids that an interrupted write may have changed.")
    notice: str = Field("", description="What became of the last interrupted write.")
    indexed: bool = Field(True, description="The whole reflected API has been read.")


class Graphics(BaseModel):
    backend: str
    device: str
    accelerated: bool
    advice: str | None


class ModelHealth(BaseModel):
    name: str
    ready: bool


class Health(BaseModel):
    status: Literal["ok"]
    model: ModelHealth
