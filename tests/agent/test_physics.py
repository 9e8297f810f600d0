"""Which calls the words of physics and robots allow. None is made, so no solver starts."""

import pytest

from agent.local.outcomes import outcome_picked
from agent.verdict import PastTurn
from tests.agent.conftest import Chat
from tests.agent.test_local import Chooser, allowed
from tests.agent.wishes import holds
from tools.run import Run
from tools.values import Step

# A request, and the only tool that it allows, with words that a call must hold. "-" allows none.
_REQUESTS = """
Have the arm stack the red cube on the blue one | pick_and_place red_cube blue_cube
pick up the die with the gripper and place it in the bowl | pick_and_place die bowl
robot: ball into bowl | pick_and_place ball bowl
put the die in the bowl, and let the arm do it | pick_and_place die
put the red cube on the blue one | move
roll the ball behind the bowl | move
run until nothing moves any more | settle
let's have no gravity | set_physics zero
put the ball next to the robot | move robot
have the robot throw the ball into the bowl | -
would the arm be able to put the ball in the bowl? | -
turn the elbow to 10 degrees | set_joints 10
turn the elbow by 10 degrees | set_joints 40
turn the arm 90 degrees | turn
close the robot's gripper | open gripper close
pull out the dresser's bottom drawer | open bottom_drawer !close
push the top drawer back in | open close
open the second drawer from the top | open second_drawer_from_the_top !part
give the ball a gentle shove | push gentle
push the ball off the table | push distance
push the ball 20 cm left | move 20
push the dresser next to the table | move next_to
knock over the dresser | topple
hit the die with the ball | throw target="ball" anchor="die"
lob a ball at the die at 3 metres per second | throw asset 3_m/s
throw the die away | remove
throw the die off the table | throw
empty the bowl onto the table | pour bowl table
run the simulation until everything stops | settle !target
simulate 2 s without gravity using warp | simulate zero warp
switch to lunar gravity | set_physics moon
turn off gravity for the ball | set_physics weightless=true
make the red cube twice as heavy | set_physics 0.08
drop the ball on the moon | -
compare warp and mujoco for 2 seconds | parity seconds=2
would the die fall if I bumped the table? | what_if bump target="die"
if I shove the ball at the die, will it fall? | what_if push anchor="die" survives
could I toss the ball into the bowl? | what_if throw
could you toss the ball into the bowl? | throw
would the die fall if I removed the ball? | -
"""
_FOUND = [
    (True, 0.2, "The mug stays put"),
    (False, 0.7, "The mug topples"),
    (False, 0.1, "The mug falls and ends on the rug"),
]


@pytest.fixture(scope="module")
def lab(workspace):
    chat = Chat(workspace, workspace.create("robot_table"))
    with Run(chat.session, chat.simulator) as run:
        assert run.call_and_commit("add", {"asset": "dresser", "location": {"X": 0, "Y": 300, "Z": 0}})[0].ok
    return chat


@pytest.mark.parametrize("line", _REQUESTS.strip().splitlines())
def test_the_words_allow_the_right_tool_and_no_other(lab, line):
    text, call = line.split(" | ")
    offered, call = allowed(lab, text), [word.replace("_", " ") for word in call.split()]
    assert {each.tool.replace("_", " ") for each in offered.values()} == {call[0]} - {"-"}
    assert call == ["-"] or any(holds(each, call) for each in offered)


@pytest.mark.parametrize("text", ["pour water into the bowl", "smash the bowl", "would the die break if it fell?"])
def test_what_is_not_rigid_is_refused(lab, text):
    assert "only rigid bodies" in lab.say(Chooser("pour", "what_if"), text).reply


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("apply the first one", "1"),
        ("ok, do that", "2"),
        ("go with the one where it falls on the rug", "3"),
        ("the one where it doesn't fall", "1"),
        ("show me a failure", "failure"),
        ("remove the second one", None),
        ("make it red", None),
        ("thanks", None),
    ],
)
def test_an_outcome_is_picked_only_while_it_is_the_latest_thing(text, picked):
    outcomes = [dict(zip(("success", "share", "caption"), each, strict=True)) for each in _FOUND]
    asked = Step(tool="what_if", arguments={}, ok=True, summary="", result={"action": "nudge", "outcomes": outcomes})
    history = [PastTurn("would it fall?", "done", "", [asked])]
    assert outcome_picked(text, history) == picked
    later = PastTurn("paint it", "done", "", [Step(tool="paint", arguments={}, ok=True, summary="")])
    assert outcome_picked(text, [*history, later]) is None
