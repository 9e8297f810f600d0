"""Which reflected functions need the operator's permission.

Unreal marks no function as dangerous, so this goes by the words in its name and its class's. It errs towards
denying: the operator can allow any one of them by name.
"""

import functools
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from scenewright.core.errors import Denied

_WORD_END = r"(?![a-z])"
# For each reason: words in a function's name, then parts of a class's name.
_DANGERS = {
    "runs commands or scripts": (
        r"Console|Python|Commands?|Exec|Execute|Script|Shell|URL|CVar|FunctionByName|CallFunction|SetTimer|"
        r"InvokeFunction|RunEditorUtility|Travel|(?:Launch|Start|Create)Process",
        r"Python|CheatManager|Commandlet|EditorUtility|Automation|MoviePipeline",
    ),
    "touches files": (
        r"Files?|Filename|Director(?:y|ies)|Save|Export|Import|Reimport|Screenshot|Disk|Download|Config|Dump|"
        r"(?:Delete|Rename|Duplicate|Create|Checkout)\w*Assets?|(?:New|Load|Open)Level|(?:New|Load)\w*Map|"
        r"(?:Game|Level)(?:From|In|To)Slot|RecordingOutput",
        r"AssetTools|EditorAsset|EditorLoadingAndSaving|SourceControl|Exporter|FileServer|InterchangeManager",
    ),
    "quits the engine": (r"Quit|Exit|Shutdown|Crash|RestartEditor", r"(?!)"),
}


@functools.lru_cache(maxsize=4096)
def danger_of(class_name: str, function: str) -> str | None:
    """Why a function is denied by default, or None."""
    for reason, (function_words, class_parts) in _DANGERS.items():
        if re.search(f"(?:{function_words}){_WORD_END}", function) or re.search(class_parts, class_name):
            return reason
    return None


class Policy:
    """`allowed` holds patterns such as "KismetSystemLibrary.ExecuteConsoleCommand", "QuitGame" or "*"."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._allowed = tuple(allowed)

    def check(self, class_name: str, function: str) -> None:
        if (reason := danger_of(class_name[:200], function[:200])) is None:
            return
        names = (function, f"{class_name}.{function}")
        if not any(fnmatchcase(name, pattern) for pattern in self._allowed for name in names):
            raise Denied(
                f"{function[:80]} is denied because it {reason}. "
                "The operator can allow it by naming it in SCENEWRIGHT_ALLOW_FUNCTIONS."
            )
