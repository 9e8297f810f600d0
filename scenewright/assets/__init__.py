"""The asset form, its store and the parametric catalogue."""
