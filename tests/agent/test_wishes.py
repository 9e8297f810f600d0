"""For each request in wishes.txt the grammar has the right calls, and they work. That takes no language model."""

import pytest

from agent.local.decoding import Reply
from agent.local.model import LocalModel
from agent.local.prompt import CHAT, REFUSE
from tests.agent.wishes import holds, pointing, session_for, wishes


class Willing(LocalModel):
    """Never declines while a call is allowed, and takes the one that is most like what is wanted."""

    model = "willing"

    def __init__(self, calls):
        self.calls = calls

    def backend(self):
        return self

    def wait(self, cancel, progress):
        pass

    def choose(self, request, begun, texts, cancel):
        tool, *words = next(iter(self.calls[len(begun.splitlines()) :]), ["none"])

        def likeness(text):
            call = text.strip()
            named = call.replace("_", " ").partition("(")[0]
            return call not in ("", CHAT, REFUSE), named == tool, sum(holds(call, [named, word]) for word in words)

        # As sure as a call needs to be if a word speaks for its tool, and no more.
        return Reply(max(texts, key=likeness), [(0, 0.1), (1, 0.5)])


@pytest.mark.usefixtures("word_model")  # It tells a slip from a real word.
@pytest.mark.parametrize("wish", wishes(), ids=str)
def test_a_wish_is_met(chat, workspace, wish):
    if wish.scene != "living":
        chat.session = session_for(workspace, wish.scene)
    for turn in wish.turns[:-1]:
        chat.say(Willing([]), *pointing(chat, turn))
    head = chat.session.head
    verdict = chat.say(Willing(wish.calls), *pointing(chat, wish.turns[-1]))
    assert wish.is_met(verdict, chat.steps, chat.session.head is not head), verdict.reply
