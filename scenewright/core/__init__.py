"""Units, rotations, colours, errors and worker processes."""
