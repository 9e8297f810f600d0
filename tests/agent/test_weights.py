"""Downloading and converting, against a hub on loopback and against the real smallest model."""

import hashlib
import json
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import numpy as np
import pytest

from agent.local import weights
from agent.local.convert import convert
from agent.local.trained import adapter
from scenewright.core.errors import InvalidInput, NotFound

WEIGHTS = random.Random(1).randbytes(5 << 20)
OBTAIN = """
import sys
from pathlib import Path
from agent.local.weights import obtain
for detail, fraction in obtain(sys.argv[1], Path(sys.argv[2])):
    print(fraction, flush=True)
"""


class Hub(BaseHTTPRequestHandler):
    """Holds maker/tiny, with two GGUF builds. The server's attributes make it misbehave."""

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.begin(200, len(WEIGHTS), ETag=f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')

    def do_GET(self):
        hub = self.server
        if self.path.startswith("/api/"):
            hub.lookups += [self.path.partition("?")[0]] if self.path.startswith("/api/models/") else []
            files = [{"rfilename": name} for name in ("tiny-f16.gguf", "tiny-Q4_K_M.gguf")]
            body = json.dumps({"id": "maker/tiny", "sha": "a" * 40, "siblings": files}).encode()
            self.begin(200 if self.path.startswith("/api/models/maker/tiny") else 404, len(body))
            self.wfile.write(body)
            return
        start = int(self.headers["Range"][6:-1]) if hub.ranges else 0
        hub.fetches.append((self.path.rpartition("/")[2], start))
        self.begin(206 if hub.ranges else 200, len(WEIGHTS) - start)
        stop = hub.stops.pop(0) if hub.stops else None
        self.wfile.write(hub.content[start:stop])
        if stop and hub.stall:
            self.rfile.read(1)

    def begin(self, code, length, **headers):
        self.send_response(code)
        for name, value in {"Content-Length": length, "X-Repo-Commit": "a" * 40, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()


@pytest.fixture
def hub():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.content, server.ranges, server.stall, server.stops, server.fetches = WEIGHTS, True, False, [], []
    server.lookups = []
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "모델 cache"


def obtaining(hub, cache, name="maker/tiny"):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(cache.parent / "hf")}
    command = [sys.executable, "-c", OBTAIN, name, str(cache)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def held(cache):
    return weights.gguf_path("maker/tiny", cache).read_bytes()


def test_a_killed_download_goes_on_from_where_it_stopped(hub, cache):
    hub.stops, hub.stall = [3 << 20], True
    with obtaining(hub, cache) as first:
        assert [float(first.stdout.readline()) for _ in range(3)] == [0.2, 0.4, 0.6]
        first.kill()
    assert not weights.gguf_path("maker/tiny", cache).exists()
    assert obtaining(hub, cache).communicate()[0].split() == ["0.8", "1.0"]
    assert hub.fetches == [("tiny-Q4_K_M.gguf", 0), ("tiny-Q4_K_M.gguf", 3 << 20)]
    assert held(cache) == WEIGHTS
    assert list(weights.obtain("maker/tiny", cache)) == []


@pytest.mark.parametrize("ranges", [True, False])
def test_a_dropped_connection_is_taken_up_again(hub, cache, ranges):
    hub.stops, hub.ranges = [2 << 20], ranges
    obtaining(hub, cache).communicate()
    assert held(cache) == WEIGHTS


def test_two_processes_download_once(hub, cache):
    for process in [obtaining(hub, cache), obtaining(hub, cache)]:
        process.communicate()
        assert process.returncode == 0
    assert len(hub.fetches) == 1


def test_damaged_bytes_are_not_kept(hub, cache):
    hub.content = WEIGHTS[::-1]
    assert "arrived damaged" in obtaining(hub, cache).communicate()[1]
    hub.content = WEIGHTS
    obtaining(hub, cache).communicate()
    assert held(cache) == WEIGHTS


def test_our_base_is_asked_for_at_the_adapters_revision_and_any_other_at_its_latest(hub, cache):
    for name in (adapter.NAME, "maker/tiny"):
        obtaining(hub, cache, name).communicate()
    assert hub.lookups == [f"/api/models/{adapter.BASE}/revision/{adapter.BASE_REVISION}", "/api/models/maker/tiny"]


def test_unknown_names_are_explained(hub, cache):
    assert "is not on the Hugging Face Hub" in obtaining(hub, cache, "maker/other").communicate()[1]
    assert "Did you mean 'tiny-f16.gguf'" in obtaining(hub, cache, "maker/tiny/tiny-f61.gguf").communicate()[1]
    for name in ("gpt-5", "../up", str(cache / "missing.gguf")):
        with pytest.raises(NotFound, match="no model at"):
            weights.gguf_path(name, cache)


def write_llama(folder, tensors, **config):
    """Two shards of bfloat16, as the safetensors format lays them out."""
    shape = {"hidden_size": 64, "intermediate_size": 96, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = {"model_type": "llama", "num_hidden_layers": 1, "vocab_size": 4, **shape, **config}
    tokenizer = {"pre_tokenizer": {"type": "ByteLevel"}, "added_tokens": []}
    documents = {
        "config": {"max_position_embeddings": 64, "rms_norm_eps": 1e-5, **config},
        "tokenizer": {"model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]}, **tokenizer},
        "tokenizer_config": {"chat_template": "{{ messages }}"},
    }
    for name, document in documents.items():
        (folder / f"{name}.json").write_text(json.dumps(document))
    for shard in (0, 1):
        header, data = {}, b""
        for name, values in list(tensors.items())[shard::2]:
            raw = values.astype("<f4").view("<u2")[..., 1::2].tobytes()
            header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data) + len(raw)]}
            data += raw
        text = json.dumps(header).encode()
        (folder / f"model-{shard}.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)


def test_conversion_keeps_values_and_pairs_rotary_rows(tmp_path):
    generator = np.random.default_rng(2)
    keys, values, norm = generator.normal(size=(32, 64)), generator.normal(size=(32, 64)), generator.normal(size=64)
    layer = "model.layers.0.self_attn"
    write_llama(tmp_path, {f"{layer}.k_proj.weight": keys, f"{layer}.v_proj.weight": values, "model.norm.weight": norm})
    assert list(convert(tmp_path, tmp_path / "out.gguf"))[-1] == 1
    read = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(tmp_path / "out.gguf").tensors}
    paired = [head + row + half for head in (0, 16) for row in range(8) for half in (0, 8)]
    np.testing.assert_allclose(read["blk.0.attn_k.weight"], keys[paired], atol=0.04)
    np.testing.assert_allclose(read["blk.0.attn_v.weight"], values, atol=0.04)
    np.testing.assert_allclose(read["output_norm.weight"], norm, rtol=0.01)


@pytest.mark.parametrize(
    ("config", "named"), [({"model_type": "qwen2"}, "qwen2"), ({"rope_scaling": {"factor": 8}}, "rope_scaling")]
)
def test_what_cannot_be_converted_is_refused_by_name(tmp_path, cache, config, named):
    write_llama(tmp_path, {"model.norm.weight": np.ones(64)}, **config)
    with pytest.raises(InvalidInput, match=named):
        list(weights.obtain(str(tmp_path), cache))
    assert not list(cache.glob("*.gguf"))
