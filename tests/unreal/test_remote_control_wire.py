"""The batch parser, and what the link makes of servers that misbehave in ways that the stand-in editor does not."""

import contextlib
import json
import math
import random
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scenewright.core.errors import InvalidInput, Unavailable
from scenewright.engines.unreal.link import Failure, Lost, call
from scenewright.engines.unreal.remote_control import ops
from scenewright.engines.unreal.remote_control.enums import enum_members
from scenewright.engines.unreal.remote_control.link import RemoteControlLink
from scenewright.engines.unreal.remote_control.replies import Garbled, Reply, split_batch

PIECES = ['"', "\\", "\n", "\r\n", "{", "}", "]", ",", " ", "책", "🙂", "nan", "inf", "null", '\\"', '" }},{', "}]}"]
PIECES += ['{ "errorMessage": "', '" }},{"RequestId":1,"ResponseCode":200,"ResponseBody":{"ReturnValue":"']
SAVING = '{ "errorMessage": "Can\'t resolve object: /A while saving or garbage collecting." }'
CALLS = [call("/A", name) for name in ("First", "Second", "Third")]


def batch_answer(items, gap=""):
    """`items` are (id, status, body), and each body is pasted in as the editor does."""
    heads = (
        f'{{{gap}"RequestId":{gap}{number},{gap}"ResponseCode": {status},{gap}"ResponseBody":{gap}{body}{gap}}}'
        for number, status, body in items
    )
    return f'{{{gap}"Responses": [{f",{gap}".join(heads)}{gap}]{gap}}}'.encode()


@pytest.mark.parametrize("seed", range(5))
def test_every_item_is_recovered_whatever_the_text(seed):
    rng = random.Random(seed)
    for _ in range(100):
        texts = [f"<{''.join(rng.choices(PIECES, k=rng.randrange(8)))}>" for _ in range(rng.randrange(1, 12))]
        kinds = rng.choices(["value", "error", "empty", "bodiless"], k=len(texts))
        ids = range(123_456_789, 123_456_789 + len(texts))
        items = [
            {
                "value": (number, 200, json.dumps({"Label": text}, ensure_ascii=False, indent=rng.choice([None, 1]))),
                "error": (number, 400, f'{{ "errorMessage": "{text}" }}'),
                "empty": (number, 200, "null"),
                "bodiless": (number, 400, "null"),
            }[kind]
            for number, kind, text in zip(ids, kinds, texts, strict=True)
        ]
        replies = split_batch(batch_answer(items, rng.choice(["", " ", "\r\n\t\t"])), ids)
        assert [reply.fields() if reply.ok else reply.error() for reply in replies] == [
            {"value": {"Label": text}, "error": text, "empty": {}, "bodiless": ""}[kind]
            for kind, text in zip(kinds, texts, strict=True)
        ]


def test_an_answer_that_is_cut_short_is_never_accepted():
    answer = batch_answer([(7, 200, '{"A": {"B": [1]}}'), (8, 200, '{"C": 2}')])
    for length in range(len(answer)):
        with pytest.raises(Garbled):
            split_batch(answer[:length], range(7, 9))


@pytest.mark.parametrize(
    "unit", ['"RequestId": ', '"\\', " ", "nan(", '{"RequestId":1,"ResponseCode":200,"ResponseBody":']
)
def test_a_megabyte_of_hostile_text_is_read(unit):
    """A parser that went back over it would run into the suite's timeout."""
    text = f"<{unit * (1_000_000 // len(unit))}>"
    [error] = split_batch(batch_answer([(99, 400, f'{{ "errorMessage": "{text}" }}')]), range(99, 100))
    assert error.error() == text
    with pytest.raises(Garbled):
        Reply(200, text.encode()).fields()


def test_numbers_that_are_not_finite_are_read_and_text_is_left_alone():
    fields = Reply(200, b'{"a": inf, "b": -inf, "c": -nan(ind), "d": nan, "info": "nan \\" inf"}').fields()
    assert (fields["a"], fields["b"], fields["info"]) == (math.inf, -math.inf, 'nan " inf')
    assert math.isnan(fields["c"]) and math.isnan(fields["d"])


def test_enum_members_may_hold_commas():
    assert enum_members("EMode", "Fast (no shadows, no fog), Slow") == ("Fast (no shadows, no fog)", "Slow")
    listed = "SceneColor (HDR) in RGB, Inv Opacity in A, SceneDepth in R"
    assert enum_members("TEnumAsByte<ESceneCaptureSource>", listed) == ("SCS_SceneColorHDR", "SCS_SceneDepth")


@contextlib.contextmanager
def serving(*answers, timeout=30):
    """Each answer is given the handler and the ids. Yields a link, and the functions that each request called."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self):
            items = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["Requests"]
            received.append([item["Body"]["functionName"] for item in items])
            with contextlib.suppress(OSError):
                answers[len(received) - 1](self, [item["RequestId"] for item in items])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield RemoteControlLink(f"127.0.0.1:{server.server_port}", timeout=timeout), received
        server.shutdown()


def raw(status, body=b""):
    head = f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n".encode()
    return lambda handler, ids: handler.wfile.write(head + body)


def ran(*which):
    def answer(handler, ids):
        items = [(number, *((200, "{}") if did else (400, SAVING))) for number, did in zip(ids, which, strict=True)]
        raw(200, batch_answer(items))(handler, ids)

    return answer


def test_only_what_was_put_off_at_the_end_is_sent_again():
    with serving(ran(1, 0, 0), ran(1, 1)) as (link, received):
        assert link.run(CALLS) == [{}, {}, {}]
    assert received == [["First", "Second", "Third"], ["Second", "Third"]]


def test_what_was_put_off_in_the_middle_fails_rather_than_run_out_of_order():
    with serving(ran(1, 0, 1)) as (link, received):
        first, second, third = link.run(CALLS)
    assert (first, type(second), third, len(received)) == ({}, Failure, {}, 1)
    assert "saving" in second.text


@pytest.mark.parametrize("first", [(1, 0, 0), (1, 1)])
def test_a_refusal_after_part_has_run_is_lost(first, monkeypatch):
    monkeypatch.setattr(ops, "OPS_PER_BATCH", len(first))
    with serving(ran(*first), raw(401)) as (link, _), pytest.raises(Lost):
        link.run(CALLS)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [(raw(404), Unavailable), (raw(302), Unavailable), (raw(200, b"<html>"), Lost), (raw(502), Lost)],
)
def test_another_kind_of_server_is_named(answer, fault):
    with serving(answer, answer) as (link, _):
        with pytest.raises(Unavailable, match="does not speak Remote Control") as running:
            link.run(CALLS)
        with pytest.raises(Unavailable, match="usually 30010") as probing:
            link.probe()
    assert (running.type, probing.type) == (fault, Unavailable)


def test_a_probe_that_settings_block_names_the_command():
    blocked = '{ "errorMessage": "Function \'A B\' is not allowed by remote control settings." }'

    def answer(handler, ids):
        raw(200, batch_answer([(number, 400, blocked) for number in ids]))(handler, ids)

    with serving(answer) as (link, _), pytest.raises(Unavailable, match="scenewright remote-control-setup"):
        link.probe()


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_trickle_does_not_put_off_the_deadline(start):
    def trickle(handler, ids):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(b"a")
            time.sleep(0.02)

    with serving(trickle, timeout=0.3) as (link, received), pytest.raises(Lost, match="did not answer within 0"):
        link.run(CALLS)
    assert len(received) == 1


def test_nothing_listening_names_the_fix_and_no_proxy_is_used(monkeypatch):
    with socket.socket() as unused, serving(ran(1, 1, 1)) as (link, _):
        unused.bind(("127.0.0.1", 0))
        silent = f"http://127.0.0.1:{unused.getsockname()[1]}"
        for name, value in {"http_proxy": silent, "all_proxy": silent, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        assert link.run(CALLS) == [{}, {}, {}]
        with pytest.raises(Unavailable, match="scenewright remote-control-setup") as refused:
            RemoteControlLink(silent).run(CALLS)
    assert refused.type is Unavailable


@pytest.mark.parametrize(
    "url",
    ["", "http://", "ws://pc:30020", "http://pc:port", "http://pc:99999", "a b", "http://[::1", "pc/remote", "a..b"],
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InvalidInput, match="not the address of an editor"):
        RemoteControlLink(url)


def test_an_address_is_completed_and_holds_no_secret():
    given = [" studio-pc ", "http://localhost:8/", "https://studio-pc", "[::1]:5"]
    assert [RemoteControlLink(url).address for url in given] == [
        "http://studio-pc:30010",
        "http://127.0.0.1:8",
        "https://studio-pc",
        "http://[::1]:5",
    ]
    with pytest.raises(InvalidInput, match="SCENEWRIGHT_ENGINE_PASSPHRASE") as refused:
        RemoteControlLink("http://me:hunter2@studio-pc")
    assert "hunter2" not in str(refused.value)
