"""Trains the adapter on conversations, and goes on from where it stopped."""

import contextlib
import itertools
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

from agent.local.trained import adapter, shorthand
from agent.local.trained.prompt import prompt_for, reply_of
from scenewright.core.errors import InvalidInput
from tuning.conversations import Conversation
from tuning.frozen import has_quick_integers
from tuning.network import Example, Network

_BATCH, _PARTS = 16, 2
_WARMING_STEPS, _COOLING_SHARE = 25, 0.8
_STEPS_BETWEEN_SAVES = 25
_FEWEST_OF_A_TOOL = 10  # in the data, for it to count as trained


@dataclass(frozen=True)
class Recipe:
    examples: int
    rank: int = 24
    plain_layers: int = 12
    rate: float = 2e-3
    seed: int = 0


def train(
    base: Path, data: Iterator[Conversation], recipe: Recipe, state: Path, out: Path, tell: Callable[[str], None]
) -> None:
    """`base` is a folder of safetensors. `state` is saved as it goes, and so is `out`, the adapter so far."""
    torch.manual_seed(recipe.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(base, recipe.rank, recipe.plain_layers, device, has_quick_integers(device))
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0)
    done, seen = _resume(state, recipe, network, optimizer)
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json")).compile()
    data, steps = itertools.islice(data, done * _BATCH, None), -(-recipe.examples // _BATCH)

    def encoded(each: Conversation) -> Example:
        prompt = list(tokenizer.encode(prompt_for(each.request, each.before)).ids)
        return Example(prompt + list(tokenizer.encode(reply_of(each.lines)).ids), len(prompt))

    def gradients(examples: Sequence[Example]) -> tuple[float, Sequence[Tensor]]:
        loss = network(examples).sum() / _BATCH
        return loss.item(), torch.autograd.grad(loss, list(network.parameters()))

    losses, began = list[float](), time.monotonic()
    with _sharing_the_cores() as pool:
        for step in range(done + 1, steps + 1):
            batch = list(itertools.islice(data, _BATCH))
            seen.update(shorthand.tool_of(shorthand.parsed(line).tool) for each in batch for line in each.lines)
            parts = list(pool.map(gradients, _dealt(list(map(encoded, batch)))))
            for parameter, *each in zip(network.parameters(), *(found for _, found in parts), strict=True):
                parameter.grad = sum(each[1:], each[0])
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            share = min(step / _WARMING_STEPS, 1, (steps + 1 - step) / (_COOLING_SHARE * steps))
            optimizer.param_groups[0]["lr"] = recipe.rate * share
            optimizer.step()
            losses.append(sum(loss for loss, _ in parts))
            if step % _STEPS_BETWEEN_SAVES == 0 or step == steps:
                _save(state, recipe, network, optimizer, step, seen)
                _write_adapter(out, network, seen)
                minutes = (time.monotonic() - began) / len(losses) * (steps - step) / 60
                tell(f"{step * _BATCH:,} examples, loss {sum(losses) / len(losses):.3f}, {minutes:.0f} min left")
                losses, began = [], time.monotonic()
    _write_adapter(out, network, seen)


@contextlib.contextmanager
def _sharing_the_cores() -> Generator[ThreadPoolExecutor, None, None]:
    """Small matrices are quicker on a core each than shared out, and suffer less from a busy machine."""
    before = torch.get_num_threads()
    threads = max(before // _PARTS, 1)
    torch.set_num_threads(threads)
    try:
        with ThreadPoolExecutor(_PARTS, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(before)


def _dealt(examples: list[Example]) -> list[list[Example]]:
    """Into parts with about as many tokens each."""
    parts: list[list[Example]] = [[] for _ in range(_PARTS)]
    for example in sorted(examples, key=lambda each: -len(each.tokens)):
        min(parts, key=lambda part: sum(len(each.tokens) for each in part)).append(example)
    return parts


def _save(
    path: Path, recipe: Recipe, network: Network, optimizer: torch.optim.Optimizer, step: int, seen: Counter[str]
) -> None:
    saved = {"recipe": asdict(recipe), "network": network.state_dict(), "optimizer": optimizer.state_dict()}
    torch.save(saved | {"step": step, "seen": dict(seen)}, partial := path.with_suffix(".part"))
    partial.replace(path)


def _resume(path: Path, recipe: Recipe, network: Network, optimizer: torch.optim.Optimizer) -> tuple[int, Counter[str]]:
    if not path.exists():
        return 0, Counter()
    saved = torch.load(path, map_location="cpu")
    if saved["recipe"] | {"examples": recipe.examples} != asdict(recipe):
        raise InvalidInput(f"{path} is from a run with {saved['recipe']}. Delete it, or name another folder.")
    network.load_state_dict(saved["network"])
    optimizer.load_state_dict(saved["optimizer"])
    return saved["step"], Counter(saved["seen"])


def _write_adapter(path: Path, network: Network, seen: Counter[str]) -> None:
    factors = {name: (up.cpu().numpy(), down.cpu().numpy()) for name, (up, down) in network.factors().items()}
    tools = [name for name, count in seen.items() if count >= _FEWEST_OF_A_TOOL and name not in shorthand.DECLINING]
    adapter.write(path, factors, network.head_size, tools or ["none"])
