"""Every kind of asset that can be built. Each module here is one family, and is found by being here."""

import importlib
import pkgutil
from collections.abc import Mapping
from types import MappingProxyType

from scenewright.assets.kit.kinds import REGISTERED, Kind

__all__ = ["KINDS", "Kind"]

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")

KINDS: Mapping[str, Kind] = MappingProxyType(dict(sorted(REGISTERED.items())))
