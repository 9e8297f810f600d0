"""Prompts and worked examples, as text files."""

from importlib.resources import files


def read(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()
