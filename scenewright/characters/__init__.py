"""Things that move by themselves."""
