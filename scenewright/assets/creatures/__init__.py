"""Bodies that can learn to move: an anatomy, the skeleton that it stands for, and that skeleton as an asset."""
