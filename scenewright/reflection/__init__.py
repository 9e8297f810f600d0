"""Classes, functions and properties of an engine, as checked plain data."""
