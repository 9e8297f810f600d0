"""`python -m tuning`: rebuilds the adapter, or prints the data that it would be trained on."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from huggingface_hub import snapshot_download

from agent.local.trained import adapter
from scenewright.core.errors import ScenewrightError
from tuning.conversations import Conversation, conversations
from tuning.expansion import read_phrasings
from tuning.overlap import Sentences, evaluation_sentences


def training_data(seed: int, avoid: Sequence[Path] = ()) -> Iterator[Conversation]:
    kept = Sentences(evaluation_sentences(avoid))
    return (each for each in conversations(read_phrasings(), seed) if not kept.has_one_like(each.request))


def main(
    examples: Annotated[int, typer.Option(min=1, help="How many conversations to train on.")] = 32_000,
    seed: int = 0,
    avoid: Annotated[
        list[Path] | None, typer.Option(exists=True, help="More sentences to keep out: JSON Lines with a `text`.")
    ] = None,
    work: Annotated[Path, typer.Option(help="Holds the state, from which a stopped run goes on.")] = Path(
        "build/tuning"
    ),
    out: Path = adapter.SHIPPED,
    show: Annotated[bool, typer.Option(help="Prints the conversations, and trains nothing.")] = False,
) -> None:
    """Trains the local model's adapter."""
    try:
        data = training_data(seed, avoid or ())
        if show:
            for each in itertools.islice(data, examples):
                print(each.where, each.before.line, each.request, " && ".join(each.lines), sep="\t")
            return
        from tuning.training import Recipe, train

        wanted = ["config.json", "tokenizer.json", "*.safetensors"]
        base = Path(snapshot_download(adapter.BASE, revision=adapter.BASE_REVISION, allow_patterns=wanted))
        work.mkdir(parents=True, exist_ok=True)
        train(base, data, Recipe(examples, seed=seed), work / "state.pt", out, typer.echo)
    except ScenewrightError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    typer.run(main)
