"""What runs under the user's SPEAR interpreter. It may import only the standard library, NumPy, `spear` and `core`."""
