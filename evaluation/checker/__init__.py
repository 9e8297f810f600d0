"""Judges a scene from its records and assets alone. It shares no code with the solver or the tools."""
