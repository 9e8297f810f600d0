"""The things that outside sentences speak of: ALFRED's label, the catalogue's kind, and the words that agree with it.

This table only decides which sentences can be scored, and builds their scenes. The product never reads it.
"""

import re
from typing import NamedTuple


class Noun(NamedTuple):
    label: str
    kinds: list[str]  # the first that the catalogue has is used
    names: list[str]
    relation: str  # for a place, whether things go "on" or "in" it; empty for an object


class Mention(NamedTuple):
    start: int
    end: int
    nouns: list[Noun]  # all that its words may mean


def _nouns(table: str, relation: str = "") -> list[Noun]:
    """Entries are "label=kind|kind: name, name". The kind defaults to the label, and is also a name."""
    nouns = []
    for entry in table.replace("\n", " ").split(";"):
        head, _, names = (part.strip() for part in entry.partition(":"))
        label, _, kinds = head.partition("=")
        options = (kinds or label).split("|")
        own = [each.replace("_", " ") for each in (label, options[0])]
        nouns.append(Noun(label.replace("_", ""), options, [*own, *filter(None, names.split(", "))], relation))
    return nouns


OBJECTS = _nouns("""alarm_clock: clock; apple; baseball_bat: bat; basket_ball=basketball|ball: ball; book: textbook;
bowl; box=cardboard_box; bread: loaf; butter_knife: knife; candle; cd: disc, disk, dvd;
cell_phone=phone: mobile phone, mobile; cloth: rag, washcloth, towel; credit_card: card; cup: glass;
dish_sponge=sponge; egg; fork; glass_bottle=bottle; hand_towel: towel; kettle: tea kettle;
key_chain=keys: key, set of keys, sets of keys; knife; ladle: spoon; laptop: computer, laptop computer;
lettuce: head of lettuce; mug: cup, coffee mug, coffee cup; newspaper: paper; pan: frying pan, skillet; pen; pencil;
pepper_shaker: pepper, shaker; pillow=pillow|cushion; plate: dish; plunger; pot; potato;
remote_control: remote, remote controller, controller; salt_shaker: salt, shaker;
soap_bar: soap, bar of soap, bars of soap; soap_bottle: soap, bottle, dispenser, soap dispenser, lotion; spatula;
spoon; spray_bottle: spray, bottle; statue: figurine, sculpture; teddy_bear; tennis_racket: racket, racquet;
tissue_box: tissue, box of tissue, boxes of tissue, box;
toilet_paper: toilet paper roll, roll of toilet paper, rolls of toilet paper; tomato; vase; watch; watering_can;
wine_bottle: bottle, bottle of wine; can; jar; milk=milk_carton; baking_tray; detergent; shampoo; wine_glass""")
PLACES = _nouns(
    """arm_chair=armchair: chair; bed; cart: trolley; chair; coffee_table: table; desk: table;
counter_top=counter: kitchen counter; dining_table: table, kitchen table, dinner table, dining room table;
dresser: bureau; ottoman: footstool; shelf=bookshelf: shelves, bookcase; side_table: table, end table;
nightstand: night stand, bedside table; sofa: couch; stove_burner=stove: burner; toilet: toilet tank; tv_stand;
tv: television; lamp=floor_lamp; bench""",
    "on",
) + _nouns(
    """bathtub_basin=bathtub: tub; cabinet: cupboard; drawer; fridge: refrigerator; microwave; safe;
garbage_can=bin: trash, trash can, trash bin, garbage, garbage bin, waste basket; sink_basin=sink; dishwasher;
washing_machine; wardrobe: closet; oven=oven|stove; shower""",
    "in",
)
BY_LABEL = {noun.label: noun for noun in OBJECTS + PLACES}


def mentions(text: str) -> list[Mention]:
    """In order, and each the longest that fits: "coffee table" is not also "table". Spaces may be left out."""
    spans: dict[tuple[int, int], list[Noun]] = {}
    for noun in BY_LABEL.values():
        for name in noun.names:
            pattern = name.replace(" ", "[ -]?").replace("knife", "kni[fv]e")
            for found in re.finditer(rf"\b{pattern}(?:'?s|es)?\b", text):
                if noun not in spans.setdefault(found.span(), []):
                    spans[found.span()].append(noun)
    kept: list[Mention] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1].end:
            kept.append(Mention(start, end, spans[start, end]))
    return kept
