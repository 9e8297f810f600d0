"""The link to an Unreal that has SPEAR's plugins."""
