"""The conversations that the adapter is trained on."""

import itertools
import json
import random
import re

import pytest

from agent.local.trained import adapter, shorthand
from agent.local.trained.grammar import Grammar
from agent.local.trained.prompt import prompt_for, reply_of
from evaluation.suite_files import load_suite
from scenewright.core.errors import InvalidInput
from tools.catalog import TOOLS
from tuning.__main__ import training_data
from tuning.conversations import conversation_of, conversations
from tuning.expansion import read_phrasings
from tuning.overlap import Sentences


@pytest.fixture(scope="module")
def phrasings():
    return read_phrasings()


def test_the_adapter_was_trained_on_every_tool():
    assert set(TOOLS) - adapter.trained_tools() == set(), "Add phrasings for these, and retrain: see docs/tuning.md."
    assert adapter.SHIPPED.stat().st_size < 20e6


def test_every_phrasing_validates_and_the_grammar_allows_it(phrasings):
    chance, tools, forbidden = random.Random(1), set(), []
    for phrasing in itertools.chain(*phrasings.topics.values()):
        each = conversation_of(phrasings, phrasing, chance)
        tools |= {shorthand.parsed(line).tool for line in each.lines}
        if not Grammar(prompt_for(each.request, each.before)).allows(reply_of(each.lines)):
            forbidden.append(each)
    assert forbidden == [] and tools == set(shorthand.NAMES)


def test_a_seed_gives_the_same_conversations_of_every_sort(phrasings):
    first, again, other = (list(itertools.islice(conversations(phrasings, seed), 300)) for seed in (1, 1, 2))
    assert first == again != other
    assert len({each.request for each in first}) > 295
    assert {len(each.lines) for each in first} >= {1, 2, 3}
    assert all(any(each.before[at] for each in first) for at in range(3))


def test_no_sentence_of_the_evaluation_or_of_an_outside_file_is_in_the_data(phrasings, tmp_path):
    def bare(text):
        return re.sub(r"\b(the|an?|please)\b|\W", "", text.casefold())

    planted = [f"The {each.request.upper()}!" for each in itertools.islice(conversations(phrasings, 0), 20)]
    (tmp_path / "goals.jsonl").write_text("\n\n".join(json.dumps({"text": each}) for each in planted))
    sentences = {bare(each) for each in (*planted, *(entry.case.say for entry in load_suite().entries))} - {""}
    assert [
        each for each in itertools.islice(training_data(0, [tmp_path]), 2000) if bare(each.request) in sentences
    ] == []


@pytest.mark.parametrize(
    ("text", "is_copy"),
    [
        ("Could you PUT a red mug on that desk by the window, please?", True),
        ("put the blue mugs on that desk by window", True),
        ("dim the lamp and put a red mug on that desk by the window and then open the door", True),
        ("Undo that!", True),
        ("undo that move", False),
        ("put a blue plate on that shelf by the window", False),
    ],
)
def test_near_copies_are_told_from_other_sentences(text, is_copy):
    assert Sentences(["put a red mug on that desk by the window", "undo that"]).has_one_like(text) == is_copy


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("! zap it => zap it", "begins no call"),
        ("! lose it => remove it; speed 3", "no argument"),
        ("! lose {gadget} => remove it", "no slot"),
        ("! lose it => remove {noun}", "missing from the words"),
        ("! lose (it|that => remove it", "left over"),
    ],
)
def test_a_bad_phrasing_names_its_line(tmp_path, line, cause):
    (tmp_path / "mine.txt").write_text(f"== mine 1\n{line}\n")
    mine = read_phrasings(tmp_path)
    with pytest.raises(InvalidInput, match=rf"mine.txt:2: .*{cause}"):
        conversation_of(mine, mine.topics["mine"][0], random.Random(0))
