"""One MuJoCo model of a scene, stepped by either of two solvers."""
