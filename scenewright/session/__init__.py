"""A scene being edited: drafts, commit and history."""
