"""The engine that the settings choose, and its state as a document."""

import dataclasses
from typing import Literal

from api import documents
from api.settings import Settings
from scenewright.core.errors import InvalidInput
from scenewright.engines.stage.stage import Stage
from scenewright.engines.unreal.link import Link
from scenewright.session.connection import Connection
from tools.values import View


def link_of(settings: Settings) -> Link | None:
    """None for Stage."""
    if settings.engine == "remote-control":
        from scenewright.engines.unreal.remote_control.link import DEFAULT_URL, RemoteControlLink

        return RemoteControlLink(
            settings.engine_url or DEFAULT_URL, settings.engine_passphrase, settings.engine_timeout
        )
    if settings.engine == "spear":
        from scenewright.engines.unreal.spear.link import SpearLink, SpearOptions

        options = SpearOptions(
            python=settings.spear_python,
            address=settings.engine_url,
            config=settings.spear_config,
            launch=settings.spear_launch,
            project=settings.spear_project,
            world=settings.spear_world,
            timeout=settings.engine_timeout,
        )
        return SpearLink(options)
    if settings.engine_url:
        raise InvalidInput("An engine's address needs --engine remote-control or --engine spear beside it.")
    return None


def engine_document(
    kind: Literal["stage", "remote-control", "spear"], connection: Connection | None
) -> documents.EngineStatus:
    capabilities = connection.link.capabilities if connection else Stage.capabilities
    status = documents.EngineStatus(
        kind=kind, state="ready", capabilities=documents.EngineCapabilities(**dataclasses.asdict(capabilities))
    )
    if connection is None:
        return status
    status.state, status.detail, status.address = connection.state, connection.detail, connection.link.address
    status.indexed = connection.catalog.indexed
    if (session := connection.session) and (level := session.level) and (session.head.revision or not session.trouble):
        status.version, status.editor = level.host.version, level.host.editor
        status.scene, status.level, status.view = session.id, session.name, View.of(session.head.snapshot.view)
        status.selection, status.unsaved = list(session.selection), list(level.unsaved())
        status.removed, status.unconfirmed, status.notice = len(level.removed()), level.unconfirmed(), level.notice
    return status
