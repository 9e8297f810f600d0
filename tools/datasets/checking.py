"""From a recipe and its scene to an order, refusing all that can be known to fail before any sample is made."""

import re
from typing import Any

from scenewright.assets.library import AssetLibrary, name_in
from scenewright.assets.names import kind_named, own_kind, require_asset, require_material
from scenewright.capture.things import listed_categories
from scenewright.core.colors import parse_color
from scenewright.core.errors import did_you_mean, quoted
from scenewright.render.skies.store import own_skies, pin_sky
from scenewright.scene.geometry import Geometry
from scenewright.scene.references import Resolver
from scenewright.scene.snapshot import Snapshot
from tools.datasets.calls import calls_of, reseeded
from tools.datasets.cameras import capture_of, views_of
from tools.datasets.chance import varies
from tools.datasets.order import Order, assets_used, skies_used
from tools.datasets.reading import Where, at, fault
from tools.datasets.recipe import VERSION, Recipe, Scatter, recipe_of
from tools.spawning import CLASSES

_USUAL_SPLITS = {"train": 0.8, "val": 0.1, "test": 0.1}
_TRIES = 12  # so many options of each choice are checked
# A path, or a light, a camera or fog.
_NO_KIND = re.compile("|".join(["^/", *(name for names in CLASSES.values() for name in names)]), re.IGNORECASE)
_MOST_PICTURES = 10_000_000
_SEEDED, _ONLY_LOOKS = {"generate", "regenerate", "drop", "pour"}, {"paint", "light", "look", "rename"}  # of steps
_ONE_LAYOUT = "Every sample has the same layout"
_ONLY_DISTRACTORS = "Only the distractors differ between the splits' layouts. Randomise the layout to move the rest."


def order_of(written: dict[str, Any], snapshot: Snapshot, library: AssetLibrary, is_preview: bool = False) -> Order:
    """The recipe's files must have been imported into the library, and its graph read."""
    from tools.catalog import TOOLS

    recipe, own = recipe_of(written), library.own()
    for option in range(_TRIES):
        for name, arguments, where in calls_of(recipe, snapshot, option):
            with at(*where):
                TOOLS[name].parse(arguments)
                if name in ("add", "drop") and (asset := arguments.get("asset")) and not _NO_KIND.search(asset):
                    require_asset(asset, own)
        capture_of(recipe, option)
    _check_names(recipe, snapshot, library)
    if (views := views_of(recipe)) * recipe.count > _MOST_PICTURES:
        raise fault(("count",), f"With {views} views of each, that is more than {_MOST_PICTURES:,} pictures.")
    if "flow" in recipe.passes and views < 2:
        raise fault(("passes",), "Flow leads to a sample's next view, so give the rig two or more views.")
    splits, notes = _splits(recipe, snapshot)
    placed = {name_in(actor.mesh.mesh) for actor in snapshot if actor.mesh and actor.mesh.mesh}
    return Order(
        written={"version": VERSION, **written, "count": recipe.count},
        actors=list(snapshot),
        view=snapshot.view,
        assets=assets_used(written, snapshot, own),
        skies=skies_used(written, own_skies(library)),
        splits=splits,
        views=views,
        kinds=_kinds(recipe, {*own, *placed} - listed_categories().keys()),
        notes=notes,
        is_preview=is_preview,
    )


def _check_names(recipe: Recipe, snapshot: Snapshot, library: AssetLibrary) -> None:
    random = recipe.randomize
    scatters: dict[Where, Scatter | None] = {("objects", number): each for number, each in enumerate(recipe.objects)}
    scatters["randomize", "distractors"] = random.distractors
    sought: dict[Where, Any] = {("rig", "target"): None if recipe.objects else capture_of(recipe, 0).target}
    for where, each in scatters.items():
        if where[0] == "objects" and each and not each.asset:
            raise fault(where, "Name an asset, or a list to choose from.")
        for words in (each and each.asset) or ():
            with at(*where, "asset"):
                require_asset(words, library.own())
    for words in (random.lighting and random.lighting.skies) or ():
        with at("randomize", "lighting", "skies"):
            pin_sky(library, own_skies(library).get(words, words))
    for field, check in (("choices", require_material), ("colors", parse_color)):
        for words in getattr(random.materials, field, None) or ():
            with at("randomize", "materials", field):
                check(words)
    if recipe.generator or recipe.steps or reseeded(recipe, snapshot):
        return  # What words mean is known only once a sample is built.
    sought |= {("objects", 0, "on"): recipe.objects[0].on} if recipe.objects else {}
    sought |= {("randomize", "layout", "target"): random.layout.target} if random.layout else {}
    resolver = Resolver(Geometry(snapshot, library), snapshot.view, (), ())
    for where, named in sought.items():
        for words in named if isinstance(named, list) else [named]:
            with at(*where):
                if isinstance(words, str):
                    resolver.many(words)


def _splits(recipe: Recipe, snapshot: Snapshot) -> tuple[dict[str, float], list[str]]:
    given, random = recipe.generator, recipe.randomize
    is_varied = (
        random.layout
        or recipe.objects
        or (given and (varies(given.params) or (given.is_new and given.seed is None)))
        or (given and any(isinstance(each, list) for each in given.params.values()))
        or (recipe.reseed and reseeded(recipe, snapshot) and not (given and given.seed is not None))
        or any(step.keys() & _SEEDED or (varies(step) and not step.keys() & _ONLY_LOOKS) for step in recipe.steps)
    )
    if is_varied:
        return recipe.splits or _USUAL_SPLITS, []
    if random.distractors:
        return recipe.splits or _USUAL_SPLITS, [_ONLY_DISTRACTORS] * (len(recipe.splits or _USUAL_SPLITS) > 1)
    if recipe.splits and len(recipe.splits) > 1:
        advice = "Randomise the layout or distractors, use a generator, or leave out splits."
        raise fault(("splits",), f"{_ONE_LAYOUT}, which the splits would share. {advice}")
    splits = recipe.splits or {"train": 1.0}
    return splits, [f"{_ONE_LAYOUT}, so all are in {next(iter(splits))}. Randomise the layout to get more splits."]


def _kinds(recipe: Recipe, own: set[str]) -> dict[str, tuple[int, str]] | None:
    if recipe.classes is None:
        return None
    kinds: dict[str, tuple[int, str]] = {}
    for name, each in recipe.classes.items():
        if other := next((its for number, its in kinds.values() if number == each.id), None):
            raise fault(("classes", name), f"Its number, {each.id}, is that of {quoted(other)} too.")
        for words in each.kinds:
            plain, mine = re.sub(r"[\s-]+", "_", words.lower()), own_kind(words, own)
            kind = plain if plain in own or plain in listed_categories() else mine.kind if mine else kind_named(words)
            if not kind:
                hint = did_you_mean(plain, [*own, *listed_categories()], "Name kinds, as in `seat: [chair, stool]`.")
                raise fault(("classes", name), f"{quoted(words)} is no kind of asset.{hint}")
            if kinds.setdefault(kind, (each.id, name))[1] != name:
                raise fault(("classes", name), f"The kind {kind} is in the class {quoted(kinds[kind][1])} already.")
    return kinds
