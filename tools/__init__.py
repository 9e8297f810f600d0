"""The tool registry, shared by every door."""
