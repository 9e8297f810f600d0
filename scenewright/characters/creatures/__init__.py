"""Bodies that learn to move by physics and reward. docs/creatures.md and docs/training.md are the manuals."""
