"""The words that speak for each tool. Many speak for several, and the model chooses among those, or declines."""

from agent.local import lexicon, mechanics
from agent.local.lexicon import words

# Whether "a mug" is one that is there already, or a new one, or may be either.
FETCHING = words("take pick pick_up grab fetch collect retrieve find get lift")
CARRYING = words(
    "move take carry bring away back transfer relocate shift slide push pull drag nudge scoot bump return pick_up "
    "grab fetch transport reposition shove deliver"
)
MAKING = words(
    "add create make build spawn insert generate include need want give could_use i'd_like we'd_like would_like "
    "get_me get_us get_a get_some have install plant furnish decorate there_should there_to_be bring_in throw_in "
    "surround how_about what_about fill use conjure"
)
PUTTING = words(
    "put place set lay stand sit hang mount stick pop rest leave position park prop lean tuck store stash stow "
    "arrange stack pile line throw toss drop go belong slip slot plonk plop perch drape wedge balance situate deposit "
    "keep load dispose discard shelve"
)
_CHANGING = words("make set change turn get give have let want need should must be would i'd we'd go try switch prefer")

SIZING = (lexicon.GROWING | lexicon.SHRINKING | words("resize scale size double halve triple")) - {"up", "down"}
SHINING = words("light lights lighting lamp lamps bright brighter brighten brightness dim dimmer dark darker darken")
SHINING |= words("glow shine gloomy lit illuminate")
CLEARING = words("clear empty")
SHOWING = words("unhide reveal visible show reappear back display")
UNLOCKING = words("unlock unfreeze unpin release unprotect movable editable")
MENDING = words("fix mend repair resolve correct sort_out separate")
CORRECTING = words("no nope not meant mean instead wrong actually sorry oops rather")
MATCHING = words("match like same as copy 's of")
FITTING = words("fit room_for space_for enough_room enough_space there_room there_space big_enough_for squeeze")
IN_ITS_PLACE = words("in_its_place in_their_place in_its_spot where_it_was where_it_stood where_they_were")
RENAMING = words("rename name call label relabel title")

# A tool that needs no more than a name, or not even that, would otherwise do for any remark at all.
REQUIRED = {
    "describe": lexicon.QUESTIONS
    | words("describe tell list count measure know many distance dimensions inventory details info summarise"),
    "find_assets": words("kinds types sorts assets catalogue catalog available offer search what_can you_have you_add"),
    "would_fit": FITTING,
    "check": MENDING
    | words("check overlap collide collision collisions float intersect clip hover unsupported problems issues")
    | words("in_the_air mid-air"),
    "remove": CLEARING
    | words(
        "remove delete erase rid lose ditch discard trash scrap bin destroy eliminate gone disappear vanish dispose "
        "don't_want don't_need dont_want dont_need not_want not_need no_more no_longer do_without take_down tear_down "
        "demolish toss chuck axe nix away out off go"
    ),
    "duplicate": words("duplicate copy copies clone replicate another more identical twin"),
    "replace": IN_ITS_PLACE
    | words("replace swap switch exchange substitute instead into change trade in_place convert"),
    "swap": words("swap switch exchange trade interchange places flip"),
    "align": words("align line line_up centre center flush level straighten"),
    "distribute": words("distribute space spacing evenly equally even_out equal spread equidistant gap gaps"),
    "generate": MAKING | words("design construct set lay put start turn do draw mock show"),
    "rename": RENAMING,
    "group": words("group combine bundle merge join"),
    "ungroup": words("ungroup split break disband dissolve separate unbundle"),
    "hide": SHOWING | words("hide hidden invisible conceal out_of_sight"),
    "lock": UNLOCKING | words("lock freeze frozen pin protect in_place"),
    "look": words("look view camera zoom show see focus frame overview close-up closeup"),
    # For these, and for generators other than rooms, what counts is in errands/.
    "capture": words("capture"),
    "regenerate": words("regenerate"),
    "bake": words("bake"),
    "explore": words("explore"),
    "apply_variant": words("variant"),
    "make_dataset": words("dataset"),
    "correct_asset": words("correct"),
    "download": words("download"),
    "go": words("walk"),
    "crowd": words("crowd"),
    "make_creature": words("creature"),
    "train": words("train"),
    "remove_leg": words("amputate"),
    "drop": words("drop fall rain throw toss dump pour tumble scatter chuck sprinkle spill"),
    "simulate": words("physics gravity simulate simulation sim settle fall"),
    "settle": mechanics.SETTLING,
    "pour": mechanics.POURING,
    "throw": mechanics.ACTIONS["throw"],
    "push": mechanics.PUSHING,
    "topple": mechanics.TOPPLING | words("over down"),
    "set_physics": words("gravity").union(*mechanics.PROPERTIES.values()),
    "open": mechanics.OPENING,
    "set_joints": words("joint bend flex"),
    "pick_and_place": words("grip grasp"),
    "what_if": mechanics.FATES | mechanics.ACTING,
    "apply_outcome": mechanics.OUTCOMES,
    "parity": mechanics.COMPARED | words("compare agree"),
    "undo": words("undo revert reverse back cancel mistake oops scratch restore before previous rollback"),
    "redo": words("redo reapply again restore"),
    "repeat": CORRECTING | words("same repeat too also likewise as_well ditto now and what_about how_about do again"),
    "checkpoint": words("save checkpoint snapshot bookmark remember mark"),
    "level": words("save unsaved purge"),
    "restore": words("restore back return revert load reload reset roll rollback switch start_over recall"),
}
# These take values that speak for them. Without a cue as well, the model must be sure.
OPTIONAL = {
    "add": MAKING | PUTTING | words("i'd we'd would_look bring shine point aim light illuminate"),
    "move": CARRYING
    | PUTTING
    | lexicon.TOGETHER
    | lexicon.APART
    | words("raise lift lower elevate centre center send get want should need scootch space hide swing roll")
    | words("would_look would_be must"),
    "turn": lexicon.AIMING | lexicon.FACING | words("twist pivot flip tilt tip upside_down on_its_side look reverse"),
    "resize": _CHANGING | SIZING | words("add take blow"),
    "paint": _CHANGING
    | words("paint repaint colour color recolour recolor dye tint stain upholster reupholster cover match spray")
    | words("copy apply use finish"),
    "light": _CHANGING | SHINING | words("on off out kill flick shut time warm cool soften lower boost show raise"),
}
CUES = REQUIRED | OPTIONAL
# In "take it away" and "cut that out" these remove. In "pull it out" and "turn it off" they do not.
PARTICLES = words("away out off")
DISCARDING = words("take throw toss chuck get clear cut kick wipe do")

_TABLES = (lexicon.DIRECTIONS, lexicon.SIDES, lexicon.EDGES, lexicon.DIMENSIONS, lexicon.ARRANGEMENTS, lexicon.LOOKS)
_LISTS = (*CUES.values(), *(each for table in _TABLES for each in table.values()), FETCHING, DISCARDING, MATCHING)
_QUALITIES = lexicon.ANTICLOCKWISE | lexicon.BRIGHTENING | lexicon.DIMMING | lexicon.GREATLY | lexicon.AWAY
_QUALITIES |= words("clockwise come happen paused seed fully completely partly partially half-way disable enable")
_QUALITIES |= words("gently softly lightly slowly firmly hard")
# They come before the verb that counts.
_HEDGES = words("using run start think reckon guess suppose feel love wish hope help mind perhaps possibly alright hmm")
# Every single word that has a meaning here, other than as a thing.
VOCABULARY = frozenset(
    word
    for word in _QUALITIES.union(*_LISTS, lexicon.NOT_THINGS, lexicon.FUNCTION_WORDS, lexicon.SLIGHTLY, _HEDGES)
    if " " not in word and word not in ("lamp", "lamps")
)
