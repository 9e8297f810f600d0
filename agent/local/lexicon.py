"""The small words of English. They narrow what the model is offered, and choose nothing."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DEFINITE = _set("the my our your this that these those all every each both")
INDEFINITE = _set("a an another any more")
PRONOUNS = _set("it them this that these those")
VIEWER = _set("me us camera viewer")
JOINERS = _set(", . ; : ! ? and then also plus so because but &")
PLACES = _set("on onto upon in into inside under underneath beneath below above over beside behind near against")
PREPOSITIONS = PLACES | _set(
    "to at by of from off for with around round between towards toward next close closer closest nearer nearest "
    "farthest furthest except facing face faces atop across along"
)
QUESTIONS = _set("what where which who why how when whose is are does did was were")
NEGATIONS = _set("don't dont never")
POLITE = _set("please now just ok okay")
FUNCTION_WORDS = (
    DEFINITE
    | INDEFINITE
    | PRONOUNS
    | JOINERS
    | PREPOSITIONS
    | QUESTIONS
    | NEGATIONS
    | POLITE
    | _set(
        "i you we me us they its there here 's i'd i'm i'll we'd be been am do have has had can could would will "
        "should shall must might may need needs want wants let look looks seems go goes not no too very as than or if "
        "up down out away again instead about like many much really only thanks somewhere anymore apart together"
    )
)
# Praise, which says nothing of what a thing is.
IDLE = _set("nice lovely pretty beautiful cute simple plain extra new fresh cosy cozy comfy fancy")
# Words that name no thing, though they stand where a noun does or straight after one.
NOT_THINGS = _set(
    "room scene place space area view viewpoint camera viewer size colour color material height width "
    "depth length distance gap brightness lighting mood time side left right front back top middle centre center "
    "bit little lot touch tad way turn step change edit action move request last previous physics gravity simulation "
    "row line grid ring circle stack pile whole entire bird eye overview close-up rest kind type sort shade "
    "big bigger large larger small smaller tall taller short shorter wide wider narrow narrower long longer high "
    "higher low lower deep deeper huge tiny bright brighter dim dimmer dark darker lighter slightly outside "
    "forward forwards backward backwards further farther clockwise anticlockwise counterclockwise anti-clockwise "
    "counter-clockwise fall falls finish texture coat"
)

# Words without which a value is not offered.
DIRECTIONS = {
    "left": _set("left leftwards"),
    "right": _set("right rightwards"),
    "forward": _set("forward forwards ahead front"),
    "back": _set("back backward backwards"),
    "up": _set("up upwards raise lift higher"),
    "down": _set("down downwards lower"),
}
TOWARDS = _set("towards toward closer nearer")
AWAY = _set("away further farther from")
FACING = _set("face faces facing towards toward at to")
LESSENING = _set("smaller shorter narrower lower dimmer darker less shrink reduce decrease shorten dim darken down")
AIMING = _set("point aim turn rotate angle")
ANTICLOCKWISE = _set("left anticlockwise counterclockwise anti-clockwise counter-clockwise")
SIDES = {
    "front": _set("front"),
    "back": _set("back behind rear"),
    "left": _set("left side"),
    "right": _set("right side"),
    "top": _set("top above overhead bird down aerial"),
}
DIMENSIONS = {
    "width": _set("wide wider widen width narrow narrower long longer lengthen length across"),
    "depth": _set("deep deeper depth shallower"),
    "height": _set("tall taller short shorter shorten high higher lower height"),
}
ARRANGEMENTS = {"row": _set("row line"), "grid": _set("grid"), "ring": _set("ring circle"), "stack": _set("stack pile")}

# A tool that needs no more than a name, or not even that, would otherwise do for any remark at all.
CUES = {
    "describe": QUESTIONS | _set("describe tell list count measure know many much any there about distance size"),
    "find_assets": _set("kinds types sorts assets catalogue catalog available can could you offer find search"),
    "undo": _set("undo revert reverse back cancel mistake oops scratch restore before previous nevermind mind"),
    "redo": _set("redo reapply again restore"),
    "simulate": _set("physics gravity simulate simulation settle fall"),
    "drop": _set("drop fall rain throw toss dump pour tumble scatter chuck"),
    "rename": _set("rename name named call called label"),
    "remove": _set(
        "remove delete erase rid away out off lose ditch discard trash scrap bin destroy eliminate gone go goes "
        "disappear vanish without don't dont no toss"
    ),
}
LIGHT = _set("light lights lighting lamp lamps bright brighter brighten brightness dim dimmer dark darker darken")
VIEW = _set("view camera zoom show see look overview")

# Common in Spanish, French, German, Italian, Portuguese or Dutch, and not in English.
FOREIGN = _set(
    "el la los las un una del en por para que y sobre le les une du des sur dans et est au der die das den dem ein "
    "eine einen auf und ist bitte il di sul sulla della che um uma na da em het een op de naar"
)
