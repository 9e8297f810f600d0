"""The small words of English. They narrow what the model is offered, and choose nothing."""


def words(listing: str) -> frozenset[str]:
    """An underscore joins the words of one expression."""
    return frozenset(each.replace("_", " ") for each in listing.split())


DEFINITE = words("the my our your his her their this that these those all every each both")
INDEFINITE = words("a an another any more")
DETERMINERS = DEFINITE | INDEFINITE
PRONOUNS = words("it them this that these those each both")
VIEWER = words("me us camera viewer")
JOINERS = words(", . ; : ! ? and then also plus so because since but & while without afterwards")
PLACES = words(
    "on onto upon in into inside within under underneath beneath below above over beside behind near against atop "
    "alongside opposite"
)
PREPOSITIONS = PLACES | words(
    "to at by of from off for with around round between towards toward next close closer closest nearer nearest "
    "farthest furthest except facing face faces across along until till"
)
QUESTIONS = words("what whats where wheres which who why how hows when whose is are does did was were")
MODALS = words("can could would will should shall must might may")
NEGATIONS = words("don't dont never not do_not without no_need")
POLITE = words("please pls now just ok okay hey hi kindly actually maybe finally first lastly oh well yes")
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | JOINERS
    | PREPOSITIONS
    | QUESTIONS
    | MODALS
    | (POLITE - {"first", "well"})
    | words(
        "i you we me us they its there here 's i'd i'm i'll we'd they're be been am do have has had need needs want "
        "wants let lets look looks seems feels go goes not no don't dont never too very as than or if up down out "
        "away again instead about like many much really only thanks somewhere anywhere anymore apart together almost "
        "nearly exactly roughly directly slightly somewhat quite even still currently got ought halfway altogether "
        "anyway today forever sorry called named labelled labeled titled isn't aren't doesn't won't can't it'd"
    )
)
# They are nouns or adjectives after an article: "a can", "the round table", "the nearest lamp".
TWO_FACED = words("can round nearest closest farthest furthest nearer closer next opposite near only")
# Fixed expressions, whose words are not things, numbers or places.
IDIOMS = words(
    "each_other one_another side_by_side at_a_time one_at_a_time one_by_one at_once right_now right_away all_right "
    "thank_you for_me for_us for_now as_well pick_up a_bit a_little_bit a_lot a_touch a_tad in_place upside_down "
    "on_its_side on_their_sides of_day good_morning good_afternoon good_evening good_night make_sure in_here in_total "
    "all_the_way the_other_way you_mind this_spot that_spot this_point that_point where_i_clicked where_i_pointed "
    "the_spot_i_clicked the_clicked_point the_point_i_clicked where_i'm_pointing in_size line_up each_side "
    "either_side both_sides each_end either_end both_ends bird_'s_eye once_more in_the_air mid-air the_same_thing "
    "the_same_way at_all out_of_sight from_view in_half all_around all_over no_longer no_more wrong_one a_coat_of "
    "a_full counter_clockwise come_to_rest comes_to_rest at_rest straight_up from_now_on"
)
SPOTS = words(
    "here there this_spot that_spot this_point that_point where_i_clicked where_i_pointed the_spot_i_clicked "
    "the_clicked_point the_point_i_clicked where_i'm_pointing"
)
BOTH_SIDES = words("each_side either_side both_sides each_end either_end both_ends")
EXCEPTIONS = words("except except_for but but_not but_keep but_leave apart_from other_than excluding besides")
# Praise, which says nothing of what a thing is.
IDLE = words("nice lovely pretty beautiful cute simple plain extra new fresh cosy cozy comfy fancy additional brand")
FRESH = words("another more new extra additional second fresh")
PARTS = words("top edge side corner back front middle centre center end surface bottom seat foot head rear")
# Words that name no thing, though they stand where a noun does or straight after one.
NOT_THINGS = words(
    "room scene place position spot location space spacing area view viewpoint camera viewer size colour color "
    "material height width depth length distance gap brightness lighting mood time side left right front back top "
    "middle centre center bottom edge bit little lot touch tad way turn step change edit action move request last "
    "previous physics gravity simulation whole entire overview close-up kind type sort shade outside finish texture "
    "same anything whatever something nothing version state alone possible enough angle direction original sure total "
    "level layout arrangement setup progress"
)

# Words without which a value is not offered.
DIRECTIONS = {
    "left": words("left leftwards leftward"),
    "right": words("right rightwards rightward"),
    "forward": words("forward forwards ahead front"),
    "back": words("back backward backwards"),
    "up": words("up upwards upward raise lift higher elevate"),
    "down": words("down downwards downward lower"),
}
TOWARDS = words("towards toward closer nearer")
AWAY = words("away further farther")
TOUCHING = words("touch touching meet contact")
TOGETHER = TOUCHING | words("together closer nearer gather each_other one_another side_by_side close_the_gap")
APART = words("apart separate spread away_from_each away_from_one more_space more_room")
FACING = words("face facing pointing pointed looking turned aimed")
AIMING = words("point aim turn rotate angle swivel orient spin")
ANTICLOCKWISE = words("left anticlockwise counterclockwise anti-clockwise counter-clockwise counter_clockwise ccw")
SLIGHTLY = words("bit little slightly touch tad somewhat")
GREATLY = words("much lot way huge enormous giant massive gigantic tiny really far")
GROWING = words(
    "big bigger large larger tall taller wide wider long longer high higher deep deeper thick thicker huge enormous "
    "giant massive gigantic grow enlarge expand widen lengthen stretch extend heighten deepen increase up"
)
SHRINKING = words(
    "small smaller short shorter narrow narrower low lower shallow shallower thin thinner tiny shrink reduce decrease "
    "shorten trim down cut"
)
BRIGHTENING = words("bright brighter brighten lighter lighten harsh strong stronger increase boost raise up more")
DIMMING = words("dim dimmer dark darker darken gloomy soft softer soften weak weaker lower reduce decrease down less")
SIDES = {
    "front": words("front"),
    "back": words("back behind rear"),
    "left": words("left side"),
    "right": words("right"),
    "top": words("top above overhead bird aerial top-down down"),
}
EDGES = {
    "left": words("left"),
    "right": words("right"),
    "front": words("front fronts"),
    "back": words("back backs rear"),
    "top": words("top tops"),
    "bottom": words("bottom bottoms"),
}
DIMENSIONS = {
    "width": words("wide wider widen width narrow narrower across diameter"),
    "depth": words("deep deeper deepen depth shallow shallower"),
    "height": words("tall taller short shorter shorten high higher heighten low lower height"),
    "length": words("long longer lengthen length extend"),
}
PROPORTIONS = {"tall": 1.35, "long": 1.35, "wide": 1.35, "short": 0.75, "low": 0.75, "narrow": 0.75}
ARRANGEMENTS = {
    "row": words("row line line_up side_by_side"),
    "grid": words("grid rows"),
    "ring": words("ring circle"),
    "stack": words("stack pile tower on_top_of_each on_top_of_one"),
}
LOOKS = {
    "color": words("colour color colours colors"),
    "material": words("material materials finish finishes texture textures"),
}

# Common in Spanish, French, German, Italian, Portuguese or Dutch, and not in English.
FOREIGN = words(
    "el la los las un una del en por para que y sobre le les une du des sur dans et est au der die das den dem ein "
    "eine einen auf und ist bitte il di sul sulla della che um uma na da em het een op de naar"
)
