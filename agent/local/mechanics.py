"""The words of physics, joints and robots. Like the lexicon's, they narrow what is offered."""

from agent.local.lexicon import words

# By the action of `what_if` that each is. All but the irregular forms are found from the verb.
ACTIONS = {
    "throw": words("throw threw thrown toss lob chuck fling flung hurl launch shoot pitch"),
    "drop": words("drop let_go"),
    "bump": words("bump jolt shake shook shaken jostle jiggle wobble earthquake"),
    "push": words("push shove kick roll slide slid flick"),
    "nudge": words("nudge poke prod tap knock"),
}
ACTING = frozenset[str]().union(*ACTIONS.values())
# These never mean to put a thing somewhere.
STRIKING = words("kick flick poke prod tap knock bump jolt whack smack hit strike")
HURLING = ACTIONS["throw"] - words("throw toss chuck")
PUSHING = ACTIONS["push"] | STRIKING | {"nudge"}
POURING = words("pour spill empty tip dump")
TOPPLING = words("topple overturn upset")
SETTLING = words("settle come_to_rest at_rest stop stops still nothing")
SHUTTING = words("close closed shut slam")
OPENING = SHUTTING | words("open ajar pull_out slide_out")
STRENGTHS = {
    "gentle": words("gentle gently soft softly light lightly little slight slightly small tiny slowly"),
    "hard": words("hard strong strongly firm firmly big good forceful forcefully violent violently sharp fast"),
}

# By the argument of `set_physics` that each is about.
PROPERTIES = {
    "mass": words("mass weight weigh weighs heavy heavier"),
    "friction": words("friction frictionless slippery slick grippy sticky stickier"),
    "bounce": words("bounce bounciness restitution elasticity bouncy bouncier"),
    "weightless": words("weightless"),
}
SOLVERS = words("warp mujoco")
COMPARED = words("solvers engines backends simulators parity")
OUTCOMES = words("outcome outcomes result")
CHANCES = words("odds chance chances probability likelihood likely")
# What a question may expect to become of a thing.
FATES = words(
    "survive withstand stable unstable stability steady sturdy fall fell fallen topple tip collapse tumble stay stays "
    "hold_up land lands end_up"
)

# What the solvers have no model of.
LIQUIDS = words("water liquid fluid milk juice coffee tea wine beer oil soup soda lava honey sand")
BREAKING = words("break broke shatter smash crack explode crush")
DEFORMING = words("fold unfold crumple wrinkle flutter billow rip squash squish deform melt inflate")
SOFT = words("cloth fabric rope fluid liquid water smoke soft-body wind")
