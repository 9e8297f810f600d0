"""Stage, the embedded engine, under Unreal's names."""
