"""A creature as an asset, and back. The asset keeps its description, so it can be trained wherever it goes."""

import functools
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from msgspec.structs import replace
from pydantic import BaseModel, ValidationError

from scenewright.assets.creatures.anatomy import Anatomy
from scenewright.assets.creatures.growth import grown
from scenewright.assets.creatures.luxo import LUXO
from scenewright.assets.creatures.modelling import model_of
from scenewright.assets.creatures.skeleton import Skeleton
from scenewright.assets.creatures.skin import dress_creature, dress_luxo
from scenewright.assets.form import Asset
from scenewright.assets.kit import Kit
from scenewright.assets.kit.powered import with_model
from scenewright.core.errors import InvalidInput

if TYPE_CHECKING:
    from scenewright.assets.library import AssetLibrary


class Description(BaseModel):
    """What `Asset.creature` holds, as JSON."""

    anatomy: Anatomy | None = None  # None is Luxo
    lost: list[str] = []
    color: str = "#c9772e"
    markings: str = "#4a2c17"


def described(text: str) -> Description:
    try:
        return Description.model_validate_json(text)
    except ValidationError:
        raise InvalidInput("That creature's description is damaged, or from a newer Scenewright.") from None


@functools.lru_cache(maxsize=64)
def skeleton_of(text: str) -> Skeleton:
    body = described(text)
    return grown(body.anatomy, body.lost) if body.anatomy else LUXO


def text_of(body: Description) -> str:
    return body.model_dump_json(exclude_defaults=True)


def without(text: str, legs: Collection[str]) -> str:
    return text_of(described(text).model_copy(update={"lost": sorted(legs)}))


def dress(kit: Kit, text: str) -> None:
    if (body := described(text)).anatomy:
        dress_creature(kit, skeleton_of(text), body.color, body.markings)
    else:
        dress_luxo(kit, LUXO)


def enlivened(text: str, asset: Asset) -> Asset:
    """A dressed body, with its MuJoCo model."""
    skeleton = skeleton_of(text)
    mass = sum(link.mass for link in skeleton.links if link.limb not in skeleton.lost)
    lit = len(asset.joints) - 1 if asset.emitters else None
    return replace(with_model(asset, model_of(skeleton)), mass=round(mass, 4), creature=text, lit_joint=lit)


def creature_asset(name: str, text: str, pin_material: Callable[[str], str]) -> Asset:
    dress(kit := Kit(pin_material, 0), text)
    return enlivened(text, kit.finish(name, has_front=True, mount="floor", role="object"))


def with_lost(library: "AssetLibrary", mesh: str, legs: Collection[str]) -> str:
    """The pinned path of the same creature, lacking just these legs."""
    asset = library.mesh(mesh)
    if (text := without(asset.creature, legs)) == asset.creature:
        return mesh
    return library.add_mesh(creature_asset(asset.name, text, library.build_material))
