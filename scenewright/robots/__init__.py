"""Robot arms: kinematics, grasps and paths. Only `strength` loads a solver."""
