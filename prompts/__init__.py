"""Prompts and worked examples, as text files."""
