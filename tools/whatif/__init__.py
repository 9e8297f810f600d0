"""The tools that ask for odds, and that make one outcome happen."""
