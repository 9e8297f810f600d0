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


class Drive(Struct, frozen=True, eq=False):
    """Targets for one actor's servos, joined by straight lines and held after the last."""

    id: str
    times: Floats  # (T,) seconds
    targets: Floats  # (T, J) degrees or centimetres, for each of the asset's joints


class Script(Struct, frozen=True, eq=False):
    kicks: tuple[Kick, ...] = ()
    drives: tuple[Drive, ...] = ()
    control_period: float = 0.02  # seconds between new targets

    @property
    def duration(self) -> float:
        """Until then, a world that is still has not yet come to rest."""
        return max([0.0, *(kick.time for kick in self.kicks), *(float(drive.times[-1]) for drive in self.drives)])
