"""Many perturbed copies of a scene, and what came of them."""
