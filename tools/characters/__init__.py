"""Tools for what moves by itself."""
