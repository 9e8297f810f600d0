"""A search of the reflected API as a document, for the route and the command line alike."""

from api import documents
from scenewright.reflection.catalog import Catalog
from scenewright.reflection.search import search

MAX_QUERY = 200  # characters


def reflection_of(catalog: Catalog, query: str, limit: int | None) -> documents.Reflection:
    found = search(catalog, query, limit or (50 if query.strip() else 1_000_000))
    functions, properties = ([member.describe() for member in members] for members in found)
    return documents.Reflection.model_validate({"functions": functions, "properties": properties})
