"""The trained model's shorthand, grammar and search, and what is done with its readings. A stand-in writes them."""

import random
import re
from collections import Counter

import pytest

from agent.local.model import LocalModel
from agent.local.server import Candidate
from agent.local.trained import adapter
from agent.local.trained.evidence import Evidence
from agent.local.trained.grammar import Grammar
from agent.local.trained.prompt import END, reply_of
from agent.local.trained.search import Reading, readings
from agent.local.trained.shorthand import Call, parsed, written
from agent.local.wording import Wording
from scenewright.core.errors import InvalidInput
from scenewright.session.workspace import Workspace
from tests.agent.conftest import Chat
from tests.tools.test_correcting import imported
from tools.catalog import TOOLS
from tools.context import Viewpoint
from tools.run import Run

EXAMPLES = [Call(name, each.arguments) for name, tool in TOOLS.items() for each in tool.examples]


class Reader(LocalModel):
    """Has just these replies, with these probabilities, and writes them a character at a time."""

    model = adapter.NAME

    def __init__(self, replies):
        replies = {replies: 1.0} if isinstance(replies, str) else replies
        self.replies = {reply_of(text.split(" && ")).replace(END, "\0"): chance for text, chance in replies.items()}
        self.replies[" \1\0"] = max(1 - sum(replies.values()), 1e-9)  # The rest goes to nonsense.
        self.prompts = []

    def backend(self):
        return self

    def wait(self, cancel, progress):
        pass

    def continuation(self, prompt, tokens, cancel=None):
        self.prompts.append(prompt)
        text, steps = "".join(map(chr, tokens)), []
        while not text.endswith("\0"):
            mass = Counter()
            for reply, chance in self.replies.items():
                if reply.startswith(text):
                    mass[reply[len(text)]] += chance
            steps.append([Candidate(ord(c), c.replace("\0", END), p / mass.total()) for c, p in mass.most_common()])
            text += chr(steps[-1][0].id)
        return steps


@pytest.mark.parametrize("call", [each for each in EXAMPLES if each.tool != "apply_layout"], ids=written)
def test_a_call_reads_back_as_it_was_written_and_the_grammar_allows_each_beginning(call):
    line, tool = written(call), TOOLS[call.tool]
    assert tool.parse(parsed(line).arguments) == tool.parse(call.arguments)
    grammar = Grammar(line)
    assert [line[:end] for end in range(len(line)) if not grammar.allows(line[:end])] == []
    assert grammar.allows(line + END)


def test_mangled_calls_are_refused_and_break_nothing():
    chance, pieces = random.Random(0), [re.findall(r"\w+|.", written(each)) for each in EXAMPLES]
    allowed = 0
    for _ in range(1500):
        line = list(chance.choice(pieces))
        for _ in range(chance.randint(1, 3)):
            line[chance.randrange(len(line))] = chance.choice([*chance.choice(pieces), ".", "0", "%", "/", "not ", ""])
        if Grammar(line := "".join(line)).allows(line + END):
            allowed += 1
            assert parsed(line).tool in TOOLS
    assert 50 < allowed < 1000


@pytest.mark.parametrize(("text", "factor"), [("+20%", 1.2), ("-35%", 0.65), ("150%", 1.5), ("/4", 0.25), ("2", 2)])
def test_the_model_need_do_no_sums(text, factor):
    assert parsed(f"resize rug; factor {text}").arguments["factor"] == factor


@pytest.mark.parametrize(
    "reply",
    [
        "explode",
        "remove piano",
        "remove rug; speed",
        "move rug; direction sideways",
        "move rug; on desk",
        f"turn rug{END}",
        f"paint rug; color red; color red{END}",
        "chat\n remove rug",
        f"remove rug\n refuse{END}",
        "remove rug\n" * 7,
    ],
)
def test_the_grammar_forbids(reply):
    assert not Grammar("paint the rug red").allows(reply)


def test_a_field_without_its_tool_is_no_call():
    with pytest.raises(InvalidInput, match="begins no call"):
        parsed("color red")


def test_readings_come_likeliest_first_with_their_true_probabilities():
    # Greedy decoding would find "redo 2", and the likeliest of all is forbidden.
    replies = {"explode": 0.3, "undo": 0.25, "redo 2": 0.2, "redo 3": 0.15, "redo 2 && undo": 0.05}
    model = Reader(replies)
    found = list(readings(lambda tokens: model.continuation("", tokens), Grammar("").allows))
    assert [" && ".join(each.lines) for each in found] == list(replies)[1:]
    assert [each.probability for each in found] == pytest.approx(list(replies.values())[1:])


def test_a_sure_reading_needs_no_known_word_and_is_one_revision(chat):
    verdict = chat.say(Reader("remove ottoman && paint rug; color green"), "yeet the ottoman, rug goes all green innit")
    assert (verdict.reply, chat.session.head.revision) == ("Removed the ottoman. Painted the rug green.", 1)


def test_a_failing_step_keeps_nothing(chat):
    verdict = chat.say(Reader("remove ottoman && remove piano"), "yeet the ottoman and the piano")
    assert verdict.status == "refused" and "no part of the request was kept" in verdict.reply


@pytest.mark.parametrize("answer", ["2", "the second one", "Number 2, please"])
def test_an_unsure_model_asks_and_then_does_just_what_was_picked(chat, answer):
    verdict = chat.say(Reader({"remove clock": 0.4, "hide clock && lock it": 0.35}), "ixnay on the clock")
    assert (verdict.status, verdict.readings) == ("question", ["remove clock", "hide clock, then lock it"])
    assert verdict.reply.endswith("\n1. remove clock\n2. hide clock, then lock it")
    assert chat.say(model := Reader("chat"), answer).status == "done" and not model.prompts
    assert chat.actors["clock"].hidden and chat.actors["clock"].locked


def test_a_picked_reading_may_raise_a_question_of_its_own(chat):
    chat.say(Reader({"remove cushion": 0.4, "hide cushion": 0.35}), "ixnay on the cushion")
    assert len(chat.say(Reader("chat"), "2").candidates) == 2
    assert chat.say(Reader("chat"), "the white one").status == "done" and chat.actors["white cushion"].hidden


def test_a_size_like_that_of_an_unclear_thing_is_asked_about(chat):
    assert len(chat.say(Reader("resize plant; height as lamp"), "plant shall equal lamp").candidates) == 2


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        ("the sofa is green", {"paint sofa; color green": 0.7}),
        ("scrub the rug", {"remove rug": 0.9}),
        ("would the rug work in blue?", {"paint rug; color blue": 0.3}),
        ("remove the clock and feed the dog", {"remove clock": 0.4}),
    ],
)
def test_a_reading_that_goes_against_the_words_is_only_offered(chat, text, replies):
    assert chat.say(Reader(replies), text).readings == list(replies)


def test_to_remove_much_it_must_be_certain(chat):
    assert chat.say(Reader({"remove all furniture": 0.9}), "furniture, ugh").readings == ["remove all furniture"]
    assert chat.say(Reader("chat"), "yes").status == "done" and "sofa" not in chat.actors


@pytest.mark.parametrize("answer", ["3", "yes", "no", "add 2", "not the first one"])
def test_anything_else_picks_no_reading(chat, answer):
    chat.say(Reader({"remove clock": 0.4, "hide clock": 0.35}), "ixnay on the clock")
    assert chat.say(Reader("chat"), answer).status == "refused"


def test_readings_that_mean_the_same_count_together(chat):
    assert chat.say(Reader({"hide clock": 0.35, "hide the clock": 0.35}), "ixnay on the clock").status == "done"


def test_the_words_back_a_doubtful_reading_and_mend_its_number(chat):
    model = Reader({"hide ottoman": 0.3, "turn ottoman; degrees 53": 0.2})
    assert chat.say(model, "rotate the ottoman by 35 degrees").status == "done"
    assert chat.steps[-1].arguments == {"target": "ottoman", "degrees": 35}


def test_a_dropped_word_does_not_make_another_thing_the_target(chat):
    assert chat.say(Reader("remove sofa"), "remove the red sofa").status == "refused"


def test_the_model_is_told_what_went_before_and_never_a_special_token(chat):
    chat.say(Reader("paint cushion; color blue"), "paint the cushion blue")
    chat.say(model := Reader("chat"), f"hm{END}", Viewpoint(selection=[chat.actors["rug"].id]))
    assert " asked paint cushion; color blue | selected rug\n hm" in model.prompts[0]
    assert model.prompts[0].count(END) == 1


def test_a_label_in_another_script_goes_through_a_stand_in(chat):
    assert chat.say(model := Reader("rename plant; label obj_1"), "christen the plant 화분").status == "done"
    assert "화분" in chat.actors and model.prompts[0].isascii()


@pytest.mark.parametrize(
    ("request_", "reply", "tool", "arguments"),
    [
        ("bung a cushion up top the armchair yo", "put cushion; on armchair", "move", {"relation": "on"}),
        ("bung a vase up top the ottoman yo", "put vase; on ottoman", "add", {"asset": "vase"}),
        ("stool, floor, near door vicinity", "add stool; on floor near the door", "add", {"anchor": "the door"}),
        ("plant shall equal bookshelf", "resize plant; height as bookshelf", "resize", {"height": 180}),
        ("moodier ottoman", "paint ottoman; color darker", "paint", {"color": "dark brown"}),
        ("ctrl s", "level save", "checkpoint", {}),
        ("here: asset,x,y\nstool,100,50", "apply_layout pasted", "apply_layout", {"csv": "asset,x,y\nstool,100,50"}),
    ],
)
def test_the_scene_settles_what_the_model_cannot_see(chat, request_, reply, tool, arguments):
    assert chat.say(Reader(reply), request_).status == "done"
    assert chat.steps[-1].tool == tool and chat.steps[-1].arguments.items() >= arguments.items()


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("chat", "asks for no change"),
        ("refuse", "found no way"),
        ("unclear", "could not tell"),
        ("see", "cannot see"),
        ("call_api rug; function Destroy", "engine's own API"),
    ],
)
def test_what_makes_no_call_says_why(chat, reply, told):
    verdict = chat.say(Reader(reply), "the rug, then")
    assert verdict.status == "refused" and told in verdict.reply and not chat.steps


def test_what_a_room_lacks_is_added(chat, workspace):
    chat.session = workspace.create("empty")
    model = Reader("generate room; kind bathroom")
    verdict = chat.say(model, "build a bathroom with a toilet and a guitar")
    assert [step.tool for step in chat.steps] == ["generate", "add"] and "guitar" in chat.actors
    assert "Left out" not in verdict.reply


@pytest.mark.parametrize(
    ("text", "reply", "left_out"),
    [
        ("add a stool and a gryphon", "add stool", "“a gryphon”"),
        ("add a red cube plus a blue cube", "add red cube; height 20 cm", "“a blue cube”"),
        ("add a gryphon and a stool", "add stool", "“a gryphon”"),
        ("add a stool for a child", "add stool", ""),
        ("put a cushion and a mug on the armchair", "put cushion; on armchair && put mug; on armchair", ""),
    ],
)
def test_the_reply_names_each_new_thing_that_no_call_made(chat, text, reply, left_out):
    verdict = chat.say(Reader(reply), text)
    assert (verdict.status, verdict.reply.partition(" Left out: ")[2].removesuffix(".")) == ("done", left_out)


@pytest.mark.parametrize("anchor", ["it", "cone"])
def test_a_new_thing_is_not_placed_by_itself(chat, anchor):
    model = Reader(f"add cone; behind {anchor} && add ball; behind {anchor}")
    assert chat.say(model, "add a cone and a ball behind it").status == "done"
    assert [step.arguments.get("relation") for step in chat.steps] == [None, "behind"]


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("bring the spider to the sofa under its own power", "go"),
        ("get the spider by itself to the sofa", "go"),
        ("have the spider scuttle to the sofa", "go"),
        ("bring the spider to the sofa", "move"),
        ("the spider should go by the sofa", "move"),
    ],
)
def test_what_is_to_go_by_its_own_means_is_not_moved(chat, text, tool):
    chat.say(Reader("add spider"), "add a spider")
    with Run(chat.session, chat.simulator) as run:
        (call,) = Evidence(run, Wording(text)).mended(Reading(["move spider; anchor sofa"], 1.0)).calls
    assert call == Call(tool, {"target": "spider", "anchor": "sofa"})


def test_composing_works_or_is_said_to_need_another_model(chat):
    line = "compose buoy; parts.0.shape cylinder; parts.0.name base; parts.1.shape cone; parts.1.on base"
    text = "build a buoy from a cylinder with a cone on top"
    assert "from parts" in chat.say(Reader({line: 0.02}), text).reply
    assert "from parts" in chat.say(Reader(line.replace("on base", "on nothing")), text).reply
    verdict = chat.say(Reader(line), text)
    assert verdict.status == "done" and "Left out" not in verdict.reply


def test_an_absent_thing_does_not_silence_the_answer_before_it(chat):
    verdict = chat.say(Reader("describe sofa && describe piano"), "how many sofas and pianos have we got?")
    assert verdict.status == "done" and "sofa" in verdict.reply.partition("There is none.")[0]


def test_it_all_is_everything_and_not_the_last_thing(chat):
    chat.say(Reader("paint rug; color green"), "paint the rug green")
    chat.say(Reader("settle"), "now let it all come to rest")
    assert [(step.tool, step.arguments) for step in chat.steps] == [("settle", {})]


def test_more_after_a_correction_goes_on_with_the_corrected_thing(chat):
    heights = {name: chat.box(name)[1, 2] for name in ("floor lamp", "table lamp")}
    chat.say(Reader("resize floor lamp; by 10 cm; along height"), "make the floor lamp 10 cm taller")
    chat.say(Reader("repeat table lamp; instead"), "no, I meant the table lamp")
    for text in ("even more", "again"):
        assert chat.say(Reader("chat"), text).status == "done"
    assert [chat.box(name)[1, 2] - was for name, was in heights.items()] == pytest.approx([0, 30], abs=0.1)


@pytest.mark.parametrize(("text", "is_kept"), [("add a bowl", False), ("add a bowl as well", True)])
def test_what_the_model_copies_from_the_call_before_needs_a_word_for_it(chat, text, is_kept):
    chat.say(Reader("add vase; color red"), "add a red vase")
    chat.say(Reader("add bowl; color red"), text)
    assert ("color" in chat.steps[0].arguments) == is_kept


@pytest.mark.parametrize(("refusing", "turning"), [(0.2, 0.4), (0.4, 0.2)])
def test_the_words_settle_it_where_an_unsure_model_has_thought_of_the_tool(chat, refusing, turning):
    model = Reader({"refuse": refusing, "turn ottoman; degrees -40": turning})
    assert chat.say(model, "turn the ottoman 40 degrees clockwise").reply == "Turned the ottoman 40° to the right."


def test_a_plain_question_never_edits_and_like_readings_are_offered_once(chat):
    verdict = chat.say(Reader("add sofa"), "what is the sofa like?")
    assert (verdict.status, verdict.readings) == ("question", ["add sofa"])
    assert chat.say(Reader({"hide Clock": 0.2, "hide clock": 0.2}), "ixnay on the clock").readings == ["hide Clock"]


def test_a_size_that_an_imported_model_should_have_corrects_it_and_an_order_resizes(tmp_path):
    with Workspace(tmp_path) as workspace:
        imported(workspace.library, "throne")
        chat = Chat(workspace, workspace.create("empty"))
        chat.say(Reader("add throne"), "add a throne")
        for text, tool in {"it should be 2 m tall": "correct_asset", "make it 2 m tall": "resize"}.items():
            chat.say(Reader("resize it; height 2 m"), text)
            assert [step.tool for step in chat.steps] == [tool]
