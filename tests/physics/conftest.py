import pytest

from scenewright.physics.simulator import Simulator


@pytest.fixture(scope="package")
def simulator(library):
    simulator = Simulator(library)
    yield simulator
    simulator.close()


@pytest.fixture
def run(simulator):
    """Every frame of a run, by the C engine unless another solver is named."""
    return lambda scene, seconds, solver="mujoco", **options: list(
        simulator.run(scene, seconds, solver=solver, **options)
    )


@pytest.fixture
def settle(run):
    """The frame at which a scene comes to rest, which it must do within `seconds`."""

    def last_frame(scene, seconds=5, **options):
        last = run(scene, seconds, until_rest=True, **options)[-1]
        assert last.at_rest, f"still moving after {seconds} s"
        return last

    return last_frame
