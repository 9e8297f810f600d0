"""Generators: seeded recipes that plan many things at once. Nothing here changes a scene."""
