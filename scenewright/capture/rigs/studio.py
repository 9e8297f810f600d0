"""Studio lights round a subject."""

from typing import Literal, TypeAlias

SetUp: TypeAlias = Literal["key", "fill", "rim", "three_point", "olat"]
