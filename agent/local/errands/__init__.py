"""Requests whose words are a tool's own terms, such as passes or parameters, and not things and places."""

from itertools import dropwhile

from agent.local.errands.breeding import creature_at, leg_at, training_at
from agent.local.errands.correcting import correction_at
from agent.local.errands.errand import Errand, Said
from agent.local.errands.exploring import exploration_at, variant_at
from agent.local.errands.exporting import export_at
from agent.local.errands.growing import baking_at, growth_at, regrowth_at
from agent.local.errands.sampling import samples_at
from agent.local.errands.sending import crowd_at, journey_at
from agent.local.errands.shooting import shoot_at
from agent.local.errands.weather import weather_at
from agent.local.lexicon import JOINERS, POLITE
from agent.local.things import Things
from agent.local.wording import Wording

__all__ = ["ONLY_ERRANDS", "Errand", "errand_in"]

ONLY_ERRANDS = (
    "capture",
    "make_dataset",
    "explore",
    "apply_variant",
    "regenerate",
    "bake",
    "correct_asset",
    "download",
    "go",
    "crowd",
    "make_creature",
    "train",
    "remove_leg",
)
_READERS = (
    creature_at,
    training_at,
    leg_at,
    crowd_at,
    journey_at,
    export_at,
    correction_at,
    samples_at,
    shoot_at,
    variant_at,
    exploration_at,
    baking_at,
    growth_at,
    regrowth_at,
    weather_at,
)


def errand_in(wording: Wording, things: Things, answered: frozenset[int]) -> Errand | None:
    """The first that has had no call yet."""
    said = Said(wording, things)
    starts = (at for at in range(len(wording.words)) if at not in answered and said.may_be_verb(at))
    starts = (at for at in starts if said[at] not in JOINERS | POLITE)
    for at in starts:
        if errand := next(filter(None, (read(said, at) for read in _READERS)), None):
            lead = frozenset(
                dropwhile(lambda each: said[each] in POLITE, said.lead(at))
            )  # No clause starts with those.
            return errand._replace(words=errand.words | lead, span=errand.span | lead)
    return None
