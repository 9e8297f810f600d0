"""The policy that each body uses: the one kept in the asset folder, or else the one that we ship."""

from pathlib import Path

from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.assets.files import write_atomically
from scenewright.characters.creatures.policy import Policy, decode
from scenewright.characters.weights import FOLDER
from scenewright.core.errors import InvalidInput, Unavailable

SHIPPED = Path(__file__).with_name("trained")


class Policies:
    def __init__(self, asset_folder: Path) -> None:
        self._folder = asset_folder / FOLDER

    def path(self, skeleton: Skeleton) -> Path:
        return self._folder / f"{skeleton.fingerprint}.npz"

    def own(self, skeleton: Skeleton) -> Policy | None:
        try:
            (policy := decode(self.path(skeleton).read_bytes())).check_fits(skeleton)
        except FileNotFoundError:
            return None
        except InvalidInput as error:
            raise Unavailable(f"{self.path(skeleton)} cannot be used. {error}") from None
        return policy

    def find(self, skeleton: Skeleton) -> Policy | None:
        shipped = (decode(each.read_bytes()) for each in sorted(SHIPPED.glob("*.npz")))
        return self.own(skeleton) or next(
            (each for each in shipped if each.record["body"] == skeleton.fingerprint), None
        )

    def keep(self, skeleton: Skeleton, policy: Policy) -> None:
        policy.check_fits(skeleton)
        write_atomically(self.path(skeleton), policy.encode())

    def forget(self, skeleton: Skeleton) -> None:
        self.path(skeleton).unlink(missing_ok=True)
