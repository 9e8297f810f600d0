"""Leaves a user's level as it was found, and tells where that is not possible."""

from scenewright.core.errors import ScenewrightError
from scenewright.core.words import listed
from scenewright.engines.conformance.bench import LABEL, Failed, Lacking, asked, expect
from scenewright.engines.unreal.level import Level
from scenewright.engines.unreal.link import call
from scenewright.engines.unreal.needed import EDITOR_ASSETS
from scenewright.engines.unreal.rounds import returned


class Tidier:
    """Made before anything is changed."""

    def __init__(self, level: Level) -> None:
        self._level, self._unsaved = level, set(level.unsaved())
        self.made_assets: list[str] = []

    def tidy(self) -> str:
        level = self._level
        try:
            level.withdraw(level.owner)
            level.refresh(level.made(), briefly=True)
            level.destroy(self._leftovers(), "doctor's clean-up")
            assets = self._undeleted()
            level.refresh(briefly=True)
        except ScenewrightError as error:
            assets_too = f", and {listed(self.made_assets)}" if self.made_assets else ""
            raise Failed(f"{error} Delete any actor named {LABEL!r} high above the level{assets_too}.") from None
        left = [repr(level.mirror.seen[each].record.label) for each in self._leftovers()] + assets
        expect(not left, f"Unreal would not delete {listed(list(dict.fromkeys(left)) or [''])}. Do that by hand.")
        if marked := sorted(set(level.unsaved()) - self._unsaved):
            raise Lacking(f"nothing is left of the checks, but the editor now marks {listed(marked)} as unsaved")
        return "nothing is left of the checks"

    def _leftovers(self) -> list[str]:
        """A level's ledger starts empty here, so this never names what an earlier run made."""
        return [each for each in self._level.made() if each in self._level.mirror.seen]

    def _undeleted(self) -> list[str]:
        left = []
        for path in self.made_assets:
            exists = call(EDITOR_ASSETS, "DoesAssetExist", AssetPath=path)
            if returned(asked(self._level, exists)[0]):
                _, still = asked(self._level, call(EDITOR_ASSETS, "DeleteAsset", AssetPathToDelete=path), exists)
                left += [path] * bool(returned(still))
        return left
