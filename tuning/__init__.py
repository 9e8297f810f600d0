"""Rebuilds the trained model's adapter: `python -m tuning`. It is not part of the installed package."""
