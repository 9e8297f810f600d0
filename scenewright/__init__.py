"""Edit 3D scenes: engines, assets, placement, physics, rendering and history."""
