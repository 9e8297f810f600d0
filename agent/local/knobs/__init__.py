"""What no other tool does: setting one number or switch of a thing, through the engine's reflected API."""

from agent.local.knobs.adjustments import Adjustment, adjustments

__all__ = ["Adjustment", "adjustments"]
