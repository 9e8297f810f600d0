"""`python -m api` is the `scenewright` command."""

from api.cli import main

main()
