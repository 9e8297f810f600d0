"""From an id, a label or words such as "the red chair by the window" to actors."""

from scenewright.scene.references.resolver import Resolver

__all__ = ["Resolver"]
