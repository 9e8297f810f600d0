"""The least that a project must allow: no Python, no console, and only the functions that we call."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

from scenewright.core.errors import InvalidInput, NotFound
from scenewright.engines.unreal.needed import NEEDED
from scenewright.engines.unreal.remote_control.settings.files import TextFile
from scenewright.engines.unreal.remote_control.settings.ini import Section, is_true, member
from scenewright.engines.unreal.remote_control.settings.uproject import enable_plugin
from scenewright.engines.unreal.remote_control.wire import PORT, digest

# What the link itself calls, beside what the layer above it does.
_LINK_NEEDS = {
    "/Script/UnrealEd.UnrealEditorSubsystem": "GetEditorWorld GetGameWorld",
    "/Script/UnrealEd.EditorActorSubsystem": "SpawnActorFromClass GetSelectedLevelActors SetSelectedLevelActors",
    "/Script/Engine.KismetSystemLibrary": "GetEngineVersion GetProjectDirectory GetProjectSavedDirectory "
    "GetConsoleVariableIntValue BeginTransaction EndTransaction CancelTransaction",
    "/Script/Engine.KismetMathLibrary": "ClassIsChildOf",
    "/Script/Engine.KismetRenderingLibrary": "CreateRenderTarget2D ReleaseRenderTarget2D ExportRenderTarget "
    "ReadRenderTarget ReadRenderTargetRaw",
    "/Script/Engine.GameplayStatics": "GetAllActorsWithTag",
    "/Script/Engine.Actor": "K2_SetActorLocationAndRotation K2_GetComponentsByClass SetIsTemporarilyHiddenInEditor "
    "IsActorBeingDestroyed K2_DestroyActor",
    "/Script/Engine.SceneCaptureComponent2D": "CaptureScene",
}
_SECTION = "/Script/RemoteControlCommon.RemoteControlSettings"
_ANY, _ALLOWED = "bAllowAnyRemoteFunctionCall", "CustomAllowedRemoteFunctionCalls"
_RESTRICT, _ENFORCE = "bRestrictServerAccess", "bEnforcePassphraseForRemoteClients"
_SOCKET_ADDRESS = "RemoteControlWebsocketServerBindAddress"
_LOOPBACK = ("127.0.0.1", "localhost")


class Plan(NamedTuple):
    files: list[TextFile]  # those that change
    notes: list[str]
    new_passphrase: str | None  # one that was made up, and must be told to the user


def plan(project: Path, any_function: bool = False, network: bool = False, passphrase: str | None = None) -> Plan:
    """`project` is a .uproject or its folder. Nothing is written."""
    descriptor = TextFile(_descriptor(project))
    folder = descriptor.path.parent
    ini = TextFile(folder / "Config" / "DefaultRemoteControl.ini")
    settings, files, new_passphrase = Section(ini, _SECTION), [descriptor, ini], None
    port = settings.value("RemoteControlHttpServerPort", str(PORT))

    enable_plugin(descriptor, "RemoteControl")
    if descriptor.changed and not settings.values(_SOCKET_ADDRESS):
        # The plugin would open a WebSocket to the whole network, which we do not use.
        settings.set(_SOCKET_ADDRESS, "127.0.0.1")
    _switch_on(settings, "bAutoStartWebServer", default=True)
    if network:
        files.append(engine_ini := TextFile(folder / "Config" / "DefaultEngine.ini"))
        _listen_to_network(Section(engine_ini, "HTTPServer.Listeners"), port)
        new_passphrase = _require_passphrase(settings, passphrase)
    if any_function:
        _switch_on(settings, _ANY, default=False)
    elif not settings.flag(_ANY, False):
        _allow_needed(settings)
    return Plan([file for file in files if file.changed], _notes(folder, settings, port, network), new_passphrase)


def _descriptor(project: Path) -> Path:
    if not project.exists():
        raise NotFound(f"There is no {project}. Give the project's folder or its .uproject file.")
    candidates = sorted(project.iterdir()) if project.is_dir() else [project]
    found = [path for path in candidates if path.suffix.lower() == ".uproject"]
    if len(found) > 1:
        raise InvalidInput(f"{project} holds several projects. Name one: {', '.join(path.name for path in found)}.")
    if not found:
        raise InvalidInput(f"{project} is not an Unreal project. Give a .uproject file or the folder that holds it.")
    return found[0]


def _switch_on(settings: Section, key: str, default: bool) -> None:
    if not settings.flag(key, default):
        settings.set(key, "True")


def _allow_needed(settings: Section) -> None:
    # A function's name is an optional value, and so stands in brackets. Without them the rule allows every function.
    allowed = {
        (member(rule, "ClassPath").lower(), member(rule, r"FunctionName(?=\s*=\s*\()").lower())
        for rule in settings.values(_ALLOWED)
        if is_true(member(rule, "bAllowChildClasses"))
    }
    needed = {(path, name) for path, names in NEEDED.items() for name in names}
    needed |= {(path, name) for path, names in _LINK_NEEDS.items() for name in names.split()}
    settings.append(
        *(
            f'+{_ALLOWED}=(ClassPath="{path}",FunctionName=("{name}"),bAllowChildClasses=True)'
            for path, name in sorted(needed)
            if not allowed & {(path.lower(), name.lower()), (path.lower(), "")}
        )
    )


def _listen_to_network(listeners: Section, port: str) -> None:
    """Opens Remote Control's port alone: the engine's other HTTP servers share the default address."""
    overrides = [each for each in listeners.values("ListenerOverrides") if member(each, "Port") == port]
    address = member(overrides[0], "BindAddress") if overrides else ""
    if (address or listeners.value("DefaultBindAddress", "localhost")).lower() in _LOOPBACK:
        listeners.append(
            *(f"-ListenerOverrides={each}" for each in overrides),
            f"+ListenerOverrides=(Port={port},BindAddress=0.0.0.0)",
        )


def _require_passphrase(settings: Section, passphrase: str | None) -> str | None:
    _switch_on(settings, _RESTRICT, default=False)
    _switch_on(settings, _ENFORCE, default=True)
    digests = {member(each, "Passphrase").lower() for each in settings.values("Passphrases")} - {""}
    made_up = None if passphrase or digests else secrets.token_hex(16)
    if (phrase := passphrase or made_up) and digest(phrase) not in digests:
        settings.append(f'+Passphrases=(Identifier="Scenewright",Passphrase="{digest(phrase)}")')
    return made_up


def _notes(folder: Path, settings: Section, port: str, network: bool) -> list[str]:
    guarded = settings.flag(_RESTRICT, False) and settings.flag(_ENFORCE, True) and settings.values("Passphrases")
    socket_is_open = settings.flag("bAutoStartWebSocketServer", True) and (
        settings.value(_SOCKET_ADDRESS, "0.0.0.0").lower() not in _LOOPBACK
    )
    notes = []
    if socket_is_open and not guarded:
        notes.append(
            "This project's Remote Control WebSocket is open to the network with no passphrase, and takes the same "
            f"calls. Scenewright does not use it: {_SOCKET_ADDRESS}=127.0.0.1 closes it."
        )
    if network:
        notes.append(
            f"Let TCP port {port} through the firewall. Traffic is not encrypted, and the digest in the ini is as good "
            "as the passphrase, so keep to a network and a repository that you trust."
        )
    if port != str(PORT):
        notes.append(f"The editor listens on port {port}. Give that port in --engine-url.")
    ours = re.compile("|".join((_ANY, _ALLOWED, _RESTRICT, "Passphrases", "bAutoStartWebServer")))
    for saved in sorted(folder.glob("Saved/Config/*/RemoteControl.ini")):
        if keys := sorted(set(ours.findall(saved.read_bytes().replace(b"\0", b"").decode(errors="replace")))):
            notes.append(f"{saved} overrides {', '.join(keys)}. Delete those lines while the editor is closed.")
    return notes
