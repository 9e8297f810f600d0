"""Immutable snapshots, their diffs, and questions about them."""
