"""Strict stand-ins for Unreal Engine, written from its documentation and sharing no code with the adapters."""
