"""One suite of checks for every `Engine`. The tests run it, and so does `scenewright doctor --engine`."""

from scenewright.engines.conformance.suite import Finding, check_stage, check_unreal

__all__ = ["Finding", "check_stage", "check_unreal"]
