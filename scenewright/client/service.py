"""A running service."""

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from scenewright.client import documents
from scenewright.client.characters import Characters
from scenewright.client.jobs import Job
from scenewright.client.scene import Scene
from scenewright.client.wire import Wire, given
from scenewright.core.errors import InvalidInput
from scenewright.exchange.gathering import gather


class Client:
    """`token` is by default SCENEWRIGHT_TOKEN's. Without a `timeout`, long work is waited for.

    With `retries`, a request is sent again that many times while the service is away or busy, and takes effect once.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        timeout: float | None = None,
        retries: int = 0,
    ) -> None:
        self._wire = Wire(url, token or os.environ.get("SCENEWRIGHT_TOKEN"), timeout, retries)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._wire.close()

    def once(self, key: str) -> "Client":
        """For one request, such as `client.once("order 17").create()`. Made again, it only gives its answer again."""
        other = copy.copy(self)
        other._wire = self._wire.once(key)
        return other

    def create(self, template: str = "empty", name: str | None = None) -> Scene:
        """With Unreal, the scene of the open level."""
        return self.scene(self._wire.send(documents.Scene, "/v1/scenes", given(template=template, name=name)).id)

    def scene(self, scene_id: str) -> Scene:
        return Scene(self._wire.as_it_was(), scene_id)

    def scenes(self) -> list[documents.SceneSummary]:
        return self._wire.get(list[documents.SceneSummary], "/v1/scenes")

    def iter_scenes(self, page: int = 100) -> Iterator[documents.SceneSummary]:
        """Like each `iter_` method, it fetches `page` at a time."""
        return chain.from_iterable(self._wire.pages(list[documents.SceneSummary], "/v1/scenes", page))

    def replay(
        self, template: str, requests: Sequence[Mapping[str, Any]], name: str | None = None
    ) -> documents.Replayed:
        return self._wire.send(
            documents.Replayed, "/v1/replays", given(template=template, requests=list(requests), name=name)
        )

    def job(self, job_id: str) -> Job:
        return Job(self._wire, job_id)

    def jobs(self, scene: Scene | None = None) -> list[documents.Job]:
        """The newest first."""
        return self._wire.get(list[documents.Job], "/v1/jobs", scene=scene.id if scene else None)

    def iter_jobs(self, scene: Scene | None = None, page: int = 100) -> Iterator[documents.Job]:
        pages = self._wire.pages(list[documents.Job], "/v1/jobs", page, scene=scene.id if scene else None)
        return chain.from_iterable(pages)

    def templates(self) -> list[documents.Template]:
        return self._wire.get(list[documents.Template], "/v1/templates")

    def tools(self) -> list[documents.ToolDescription]:
        return self._wire.get(list[documents.ToolDescription], "/v1/tools")

    def assets(self) -> documents.Catalogue:
        return self._wire.get(documents.Catalogue, "/v1/assets")

    def iter_assets(self, page: int = 500) -> Iterator[documents.AssetKind]:
        return chain.from_iterable(each.assets for each in self._wire.pages(documents.Catalogue, "/v1/assets", page))

    def generators(self) -> list[documents.GeneratorKind]:
        return self._wire.get(list[documents.GeneratorKind], "/v1/generators")

    @property
    def characters(self) -> Characters:
        return Characters(self._wire)

    def upload(self, path: str | Path, **options: str | float) -> documents.ImportedAsset:
        """Imports a mesh, a robot or a kit, with the files they refer to. docs/importing.md has the options."""
        files, main = gather(Path(path))
        answer = self._wire.fetch("POST", "/v1/assets", given(main=main) | options, [("file", each) for each in files])
        return msgspec.json.decode(answer, type=documents.ImportedAsset)

    def open_archive(self, path: str | Path, name: str | None = None) -> documents.OpenedArchive:
        """Makes a new scene of what `scene.export("x.scenewright")` wrote, here or in another installation."""
        with Path(path).open("rb") as file:
            answer = self._wire.fetch("POST", "/v1/archives", given(name=name), [("file", ("archive", file))])
        return msgspec.json.decode(answer, type=documents.OpenedArchive)

    def download(self, path: str) -> bytes:
        """What a URL path in some result names, such as the plot of a `what_if`."""
        if not path.startswith("/") or path.startswith("//"):
            raise InvalidInput(f"{path!r} is not a path of this service. Give one that starts with /v1/.")
        return self._wire.fetch("GET", path)

    def health(self) -> documents.Health:
        return self._wire.get(documents.Health, "/healthz")

    def engine(self) -> documents.EngineStatus:
        return self._wire.get(documents.EngineStatus, "/v1/engine")

    def graphics(self) -> documents.Graphics:
        return self._wire.get(documents.Graphics, "/v1/graphics")

    def model(self) -> documents.ModelSettings:
        return self._wire.get(documents.ModelSettings, "/v1/model")

    def choose_model(
        self, model: str | None = None, base_url: str | None = None, api_key: str | None = None
    ) -> documents.ModelSettings:
        """Without a `base_url`, a local one."""
        return self._wire.send(
            documents.ModelSettings, "/v1/model", given(model=model, base_url=base_url, api_key=api_key), "PUT"
        )

    def list_models(self, base_url: str, api_key: str | None = None) -> list[str]:
        return self._wire.send(list[str], "/v1/model/list", given(base_url=base_url, api_key=api_key))
