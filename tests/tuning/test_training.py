"""Training, on a tiny Llama with random weights. llama.cpp is the reference for the network and the adapter's file."""

import contextlib
import importlib.util
import itertools
import json

import numpy as np
import pytest

from agent.local import weights
from agent.local.trained import adapter
from agent.local.trained.prompt import BEGIN, END, Before, prompt_for
from scenewright.core.errors import InvalidInput
from scenewright.core.workers import Worker
from tests.agent.test_weights import write_llama
from tests.support import require
from tuning.conversations import Conversation

TALKS = [Conversation(Before(), "oops", ["undo"], ""), Conversation(Before(), "go on, again", ["redo 2"], "")]
SHAPES = {"self_attn.q_proj": (64, 64), "self_attn.k_proj": (32, 64), "self_attn.v_proj": (32, 64)}
SHAPES |= {"self_attn.o_proj": (64, 64), "mlp.gate_proj": (96, 64), "mlp.up_proj": (96, 64), "mlp.down_proj": (64, 96)}
SHAPES |= {"input_layernorm": (64,), "post_attention_layernorm": (64,)}
LETTERS = [BEGIN, END, "Ġ", "Ċ", *map(chr, range(33, 127)), "zz"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    require(importlib.util.find_spec("torch"), "the `learn` extra is missing")
    folder, chance = tmp_path_factory.mktemp("tiny"), np.random.default_rng(0)
    shapes = {f"model.layers.{at}.{name}.weight": shape for at in range(2) for name, shape in SHAPES.items()}
    shapes |= {"model.embed_tokens.weight": (len(LETTERS), 64), "model.norm.weight": (64,)}
    tensors = {name: chance.normal(len(shape) == 1, 0.2, shape).astype("f") for name, shape in shapes.items()}
    write_llama(folder, tensors, num_hidden_layers=2, vocab_size=len(LETTERS), rope_theta=1000.0)
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    splitter = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": at, "content": each, "special": True, **flags} for at, each in enumerate(LETTERS[:2])],
        "pre_tokenizer": splitter,
        "model": {"type": "BPE", "vocab": {each: at for at, each in enumerate(LETTERS)}, "merges": [["z", "z"]]},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    chat = {"chat_template": "{{ messages }}", "bos_token": BEGIN, "eos_token": END}
    (folder / "tokenizer_config.json").write_text(json.dumps(chat))
    return folder


def trained(base, folder, tell=print, **changes):
    from tuning.training import Recipe, train

    recipe = Recipe(**{"examples": 800, "rank": 4, "plain_layers": 0, "rate": 0.02} | changes)
    train(base, itertools.cycle(TALKS), recipe, folder / "state.pt", folder / "adapter.gguf", tell)
    return folder / "adapter.gguf"


def network_of(base, is_rounded):
    import torch

    from tuning.network import Network

    torch.manual_seed(0)
    return Network(base, 4, 0, torch.device("cpu"), is_rounded)


def test_a_stopped_run_ends_as_an_unbroken_one_and_llama_cpp_says_what_it_learned(base, tmp_path_factory):
    def stop(_):
        raise KeyboardInterrupt

    import torch

    threads = torch.get_num_threads()
    whole, folder = trained(base, tmp_path_factory.mktemp("whole")), tmp_path_factory.mktemp("broken")
    with pytest.raises(KeyboardInterrupt):
        trained(base, folder, stop)
    assert (folder / "adapter.gguf").read_bytes() != whole.read_bytes() == trained(base, folder).read_bytes()
    assert adapter.trained_tools(whole) == {"undo", "redo"}
    with pytest.raises(InvalidInput, match="is from a run with"):
        trained(base, folder, seed=1)
    assert torch.get_num_threads() == threads

    from tuning.network import Example

    network = network_of(base, is_rounded=False)
    network.load_state_dict(torch.load(folder / "state.pt")["network"])
    list(weights.obtain(str(base), folder))
    with contextlib.closing(Worker("tiny", "agent.local.server:Adapted", str(base), folder, whole)) as llama:
        for request, reply in (("oops", " undo"), ("go on, again", " redo 2"), ("never seen", None)):
            steps = [step[0] for step in llama.call("continuation", prompt_for(request, Before()), [])[0]][:8]
            assert reply is None or "".join(each.text for each in steps) == reply + END
            prompt = [0, *(LETTERS.index(each) for each in f" {request}".replace(" ", "Ġ")), 1]
            ours = (-network([Example(prompt + [each.id for each in steps], len(prompt))])).exp().tolist()
            assert ours == pytest.approx([each.probability for each in steps], abs=0.12)  # It has 8-bit weights.


def test_packing_and_rounding_keep_the_gradient(base):
    import torch

    from tuning.frozen import has_quick_integers
    from tuning.network import Example

    def gradient(network, *batches):
        loss = sum(network(each).sum() for each in batches)
        return torch.cat([each.flatten() for each in torch.autograd.grad(loss, list(network.parameters()))])

    chance, exact = np.random.default_rng(1), network_of(base, is_rounded=False)
    examples = [Example(chance.integers(len(LETTERS), size=size).tolist(), size // 2) for size in (9, 30, 17)]
    singly = gradient(exact, *([each] for each in examples))
    assert torch.allclose(gradient(exact, examples), singly, atol=1e-3)
    rounded = gradient(network_of(base, has_quick_integers(torch.device("cpu"))), examples)
    assert torch.cosine_similarity(rounded, singly, 0) > 0.98
