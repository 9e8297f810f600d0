"""A level in a running Unreal Engine, reached through SPEAR or Remote Control."""
