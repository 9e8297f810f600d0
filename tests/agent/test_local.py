"""What the local model is allowed to write, and what is done with it. A stand-in chooses, wrongly where it helps."""

import random

import pytest

from agent.local.clauses import Clauses
from agent.local.decoding import Reply, choose
from agent.local.grammar import choices
from agent.local.model import LocalModel
from agent.local.prompt import CHAT, REFUSE, examples
from agent.local.quantities import quantities
from agent.local.server import Token
from agent.local.wording import Wording
from tools.catalog import TOOLS
from tools.context import Viewpoint
from tools.run import Run

# Words that stand in a call for what a request leaves unsaid.
_SUPPLIED = "viewer it this them there everything on except and the other one floor dark light"


class Chooser(LocalModel):
    """Writes the first allowed text that begins as its next wish does, with the given probability."""

    model = "chooser"

    def __init__(self, *wishes, probability=1.0):
        self.wishes, self.probability = list(wishes), probability

    def backend(self):
        return self

    def wait(self, cancel, progress):
        pass

    def choose(self, request, begun, texts, cancel):
        texts, wish = list(texts), self.wishes.pop(0) if self.wishes else REFUSE
        text = next((each for each in texts if each.strip().startswith(wish)), texts[-1])
        return Reply(text, [(0, self.probability)])


def allowed(chat, text, answered=frozenset()):
    return choices(Clauses(Wording(text), chat.context, answered))


@pytest.fixture(scope="module")
def furnished(workspace):
    """With the things that the examples speak of."""
    session = workspace.create("empty")
    names = "desk,bed,bench,plant,door,rock,rug,piano,teapot,chair,window,dresser,mirror,desk lamp,tray,ottoman,fence"
    names += ",wardrobe,bowl,ball,bottle,robot arm,cup,lemon,cube"
    counts = dict.fromkeys(names.split(","), 1) | {"crate": 2, "mug": 2, "stool": 2, "candle": 3, "armchair": 1}
    with Run(session, workspace.simulator) as run:
        for row, (asset, count) in enumerate(counts.items()):
            assert run.call("add", {"asset": asset, "count": count, "location": {"X": 300 * row, "Y": 0, "Z": 0}}).ok
        assert run.call("group", {"target": ["desk", "bed"], "label": "Study"}).ok
        for target, label in (("lemon", "lime"), ("cube", "tower")):
            assert run.call("rename", {"target": target, "label": label}).ok
        assert run.call("hide", {"target": "fence"}).ok
        assert run.call("checkpoint", {"name": "Plan A"}).ok
        run.commit("furnish")
    return session


@pytest.mark.parametrize(("text", "reply"), [each for each in examples() if each[1] not in (CHAT, REFUSE)])
def test_every_worked_example_is_one_that_the_grammar_allows(chat, workspace, furnished, generated, text, reply):
    is_generated = reply.startswith(("regenerate", "bake", "explore"))
    chat.session = generated("forest" if "forest" in text else "room").session if is_generated else furnished
    if reply.startswith("correct_asset"):
        chat.session = workspace.create("empty")
        workspace.library.keep({"bracket": workspace.library.build("cube")})
    if reply.startswith(("go", "train", "remove_leg")):
        chat.session = workspace.create("empty")
        with Run(chat.session, workspace.simulator) as run:
            for asset in ("lizard", "spider", "woman"):
                assert run.call("add", {"asset": asset}).ok
            run.commit("populate")
    answered = frozenset()
    for call in reply.splitlines():
        offered = allowed(chat, text, answered)
        assert call in offered
        answered |= offered[call].passage.positions


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("put the books on the sofa", 'move(target="books", relation="on", anchor="sofa")', "add("),
        ("put a cushion on the armchair", 'add(asset="cushion", relation="on", anchor="armchair")', "move("),
        ("remove the piano from the rug", 'remove(target="piano from the rug")', 'remove(target="rug")'),
        ("remove the green sofa", 'remove(target="green sofa")', 'remove(target="sofa")'),
        ("add a pool table", 'add(asset="pool table")', 'add(asset="table")'),
        ("put a vase on the piano", 'add(asset="vase", relation="on", anchor="piano")', 'add(asset="vase")'),
        ("turn off the floor lamp", 'light(target="floor lamp", on=false)', "turn("),
        ("make the rug 20% smaller", 'resize(target="rug", factor=0.8)', 'resize(target="rug", factor=1'),
        ("make the plant 10 cm taller", 'resize(target="plant", by="10 cm"', 'resize(target="plant", height'),
        ("make the plant bigger", 'resize(target="plant", factor=1', 'resize(target="plant", factor=0'),
        ("the plant is too big", 'resize(target="plant", factor=0', 'resize(target="plant", factor=1'),
        ("clear the coffee table", 'remove(target="everything on coffee table")', 'remove(target="coffee table")'),
        ("take the books off the table and put them on the sofa", "move(", "remove("),
        ("pull the ottoman out", "", "remove("),
        ("the sofa is green", "", "paint("),
        ("would the ottoman fit on the sofa?", "would_fit(", "move("),
        ("add an office chair", "add(", "generate("),
        ("turn the tv 15° to the left", 'turn(target="tv", degrees=-15)', 'turn(target="tv", degrees=1'),
        ("take the books and put them on the sofa", 'move(target="books", relation="on"', 'move(target="them"'),
        ("why did you remove the rug?", 'describe(target="rug")', "remove("),
        ("don't remove the rug", "", "remove("),
        ("thanks, that looks great", "", "undo("),
        ("good night", "", "light(time"),
        ("clean the sofa", "", "remove("),
    ],
)
def test_the_words_narrow_the_calls(chat, text, right, wrong):
    offered = allowed(chat, text)
    assert not right or any(each.startswith(right) for each in offered)
    assert not any(each.startswith(wrong) for each in offered)


def test_the_model_and_not_the_words_chooses_the_tool(chat):
    text = "drop a ball on the sofa"
    for tool in ("add", "drop"):
        chat.say(Chooser(tool), text)
        assert [step.tool for step in chat.steps] == [tool]
    assert chat.say(Chooser(CHAT), text).status == "refused"


def test_any_jumble_of_words_gives_calls_made_of_them(chat):
    generator = random.Random(3)
    words = [word for text, _ in examples() for word in text.split()]
    words += ["sofa", "lamp", "0", "-3", "1,500", "1e9", "9" * 400, "%", '"', "\\", "소파", "<|im_end|>", "12:99"]
    made = 0
    for _ in range(60):
        text = " ".join(generator.choices(words, k=generator.randint(1, 12)))
        for choice in allowed(chat, text).values():
            named = [choice.call.arguments.get(name, "") for name in ("asset", "target", "anchor", "color", "material")]
            said = {*Wording(text).words, *_SUPPLIED.split()}
            assert all(set(Wording(each).words) <= said for each in named if isinstance(each, str)), text
            made += 1
    assert made > 10


@pytest.mark.parametrize(
    ("text", "value", "measure"),
    [
        ("forty-five degrees", 45, "degrees"),
        ("half a dozen", 6, None),
        ("two and a half metres", 2.5, "length"),
        ("30cm", 30, "length"),
        ("1,5 m", 1.5, "length"),
        ("1,000", 1000, None),
        ("a foot", 1, "length"),
        ("3 in the box", 3, None),
        ("twice", 2, "times"),
    ],
)
def test_quantities(text, value, measure):
    assert [(each.value, each.measure) for each in quantities(Wording(text).words)] == [(value, measure)]


@pytest.mark.parametrize("wanted", ["", "redo()", 'remove(target="lamp")', 'remove(target="lamp 2")', "refuse()"])
def test_decoding_asks_only_where_texts_part(wanted):
    asked = []

    def next_token(written, grammar):
        asked.append(written)
        return Token(wanted[len(written) : len(written) + 2], 0.5)

    reply = choose(["", "redo()", "refuse()", 'remove(target="lamp")', 'remove(target="lamp 2")'], next_token)
    assert reply.text == wanted
    assert set(asked) <= {"", "re", 'remove(target="lamp'}
    assert reply.probability(99) == 0.5 ** len(asked)


def test_a_call_that_the_grammar_forced_is_not_made(chat):
    assert chat.say(Chooser("paint", probability=1e-6), "make the rug red").status == "refused"
    assert chat.say(Chooser("add", probability=0.1), "order a pizza").status == "refused"
    assert not chat.steps


def test_a_second_step_cannot_be_dropped(chat):
    assert chat.say(Chooser("remove", CHAT), "remove the ottoman and polish the rug").status == "refused"


def test_things_of_two_kinds_share_their_place(chat):
    verdict = chat.say(Chooser("add", "add"), "put a mug and two apples on the coffee table")
    assert verdict.reply == "Added a mug on the coffee table. Added 2 apples on the coffee table."


def test_one_repair_follows_a_failure(chat):
    double, less = (f'resize(target="plant", factor={factor})' for factor in (2, 1.5))
    assert chat.say(Chooser(double, less), "make the plant much bigger").status == "done"
    assert [step.ok for step in chat.steps] == [False, True]


def test_a_repair_does_not_do_something_else(chat):
    text, first, second = "hide the sofa leg", 'hide(target="sofa leg")', 'hide(target="sofa")'
    assert {first, second} <= allowed(chat, text).keys()
    assert chat.say(Chooser(first, second), text).status == "refused"


@pytest.mark.parametrize(
    ("reply", "gone"),
    [
        ("the green one", {"table lamp"}),
        ("floor lamp, please", {"floor lamp"}),
        ("The one on the side table.", {"table lamp"}),
        ("taller", {"floor lamp"}),
        ("2", {"floor lamp"}),
        ("both", {"table lamp", "floor lamp"}),
        ("this one", set()),
        ("the sofa", set()),
        ("never mind", set()),
    ],
)
def test_an_answer_completes_the_request(chat, reply, gone):
    before = chat.actors.keys()
    verdict = chat.say(Chooser("remove"), "remove the lamp")
    assert verdict.status == "question"
    assert [each["label"] for each in verdict.candidates] == ["table lamp", "floor lamp"]
    chat.say(Chooser("remove"), reply)
    assert before - chat.actors.keys() == gone


@pytest.mark.parametrize("by_clicking", [False, True])
def test_two_questions_about_one_request(chat, by_clicking):
    text = "put the cushion next to the lamp"
    verdict = chat.say(Chooser("move"), text)
    for label in ("white cushion", "floor lamp"):
        assert verdict.status == "question"
        answer = (text, Viewpoint(selection=[chat.actors[label].id])) if by_clicking else (label,)
        verdict = chat.say(Chooser("move"), *answer)
    assert verdict.reply.startswith("Moved the white cushion")
    assert "near the floor lamp" in verdict.reply


@pytest.mark.parametrize("text", ["소파를 지워줘", "удали диван", "pon un jarrón en la mesa", "Mach das Sofa rot"])
def test_other_languages_are_said_to_be_beyond_it(chat, text):
    assert "beyond the local model" in chat.say(Chooser("remove"), text).reply


def test_a_label_may_be_in_any_language(chat):
    chat.say(Chooser("rename"), "rename the sofa to 파란 소파")
    assert "파란 소파" in chat.actors


@pytest.mark.parametrize("wish", [REFUSE, "add"])
def test_composing_is_said_to_be_beyond_it(chat, wish):
    assert "a new kind of thing from parts" in chat.say(Chooser(wish), "Make a hovercraft.").reply


@pytest.mark.parametrize("text", ["what can you see?", "does the room look tidy?", "call SetIntensity on the sun"])
def test_seeing_and_the_reflected_api_are_left_to_capable_models(chat, text):
    verdict = chat.say(Chooser(""), text)
    assert (verdict.status, chat.steps) == ("refused", [])
    assert "more capable model" in verdict.reply


def test_an_asset_that_was_composed_can_be_added(chat):
    with Run(chat.session, chat.simulator) as run:
        run.call_and_commit("compose", TOOLS["compose"].examples[0].arguments | {"name": "zorb"})
    assert chat.say(Chooser("add"), "add two zorbs to the coffee table").reply.startswith("Added 2 zorbs on the coffee")


def test_that_there_is_none_is_an_answer(chat):
    verdict = chat.say(Chooser("describe"), "is there a piano?")
    assert (verdict.status, verdict.reply[:14]) == ("done", "There is none.")
    assert chat.say(Chooser("describe"), "where is the piano?").status == "refused"
