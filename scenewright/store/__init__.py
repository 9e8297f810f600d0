"""Scenes, revisions and conversations in SQLite."""
