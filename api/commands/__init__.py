"""Subcommands of `scenewright`. Each imports what it needs when it runs."""
