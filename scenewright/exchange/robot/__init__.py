"""An MJCF or URDF model as an asset. This package loads MuJoCo, so only a worker imports it."""
