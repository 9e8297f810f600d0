"""What is done to a world while it runs, in Unreal's units."""

from msgspec import Struct

from scenewright.core.arrays import Floats, Vec3
from scenewright.scene.records import ZERO


class Kick(Struct, frozen=True):
    """A sudden change in one body's motion."""

    id: str
    time: float = 0.0
    velocity: Vec3 = ZERO  # cm/s, added
    spin: Vec3 = ZERO  # degrees a second about the world's axes, added; positive about Z is positive yaw
    impulse: Vec3 = ZERO  # kg cm/s
    point: Vec3 | None = None  # where in the world the impulse acts; by default at the centre of mass
    joints: tuple[float, ...] = ()  # degrees or centimetres a second, added to each of its joints


class Guide(Struct, frozen=True, eq=False):
    """A path along which one body is carried, whatever leans on it. Poses are joined by straight lines."""

    id: str
    times: Floats  # (T,) seconds
    locations: Floats  # (T, 3)
    quats: Floats  # (T, 4)
    is_pushed: bool = False  # and not carried: it keeps its weight and its height, and what is firm can stop it


class Drive(Struct, frozen=True, eq=False):
    """Targets for one actor's servos, joined by straight lines and held after the last."""

    id: str
    times: Floats  # (T,) seconds
    targets: Floats  # (T, J) degrees or centimetres, for each of the asset's joints


class Script(Struct, frozen=True, eq=False):
    kicks: tuple[Kick, ...] = ()
    drives: tuple[Drive, ...] = ()
    guides: tuple[Guide, ...] = ()
    control_period: float = 0.02  # seconds between new targets

    @property
    def duration(self) -> float:
        """Until then, a world that is still has not yet come to rest."""
        return max([0.0, *(kick.time for kick in self.kicks), *(float(each.times[-1]) for each in self._paths)])

    @property
    def ids(self) -> set[str]:
        return {kick.id for kick in self.kicks} | {each.id for each in self._paths}

    @property
    def _paths(self) -> list[Drive | Guide]:
        return [*self.drives, *self.guides]
