"""Random but sensible tool calls, for properties that must hold whatever is asked."""

from scenewright.assets.catalogue import KINDS

RELATIONS = ["on", "on", "in", "under", "next_to", "left_of", "right_of", "in_front_of", "behind", "around", "against"]
_KINDS = [name for name, kind in KINDS.items() if kind.mass < 100]


def random_call(rng, editor):
    things = [each.id for each in editor.snapshot if editor.geometry.role(each) in ("object", "covering")]
    anchors = [each.id for each in editor.snapshot]
    if len(things) < 3:
        return "add", {"asset": rng.choice(_KINDS)}
    one, few, kind = rng.choice(things), rng.sample(things, rng.choice([2, 2, 3])), rng.choice(_KINDS)
    target = rng.choice([one, one, one, few, "it", "group"])
    where = rng.choice(
        [
            *({"relation": rng.choice(RELATIONS), "anchor": rng.choice(anchors)} for _ in range(5)),
            {"relation": "between", "anchor": few[:2]},
            {"anchor": rng.choice(["the corner", "the middle of the room", f"the left end of {one}", "the top shelf"])},
        ]
    )
    extra = rng.choice([{}, {}, {}, {"gap": rng.choice([0, 5, 40])}, {"facing": rng.choice(anchors)}])
    extra |= rng.choice([{}, {}, {"arrangement": rng.choice(["row", "grid", "ring", "stack", "scatter"])}])
    way = rng.choice(["left", "right", "forward", "back"])
    return rng.choice(
        [
            ("add", {"asset": kind, **where, **extra}),
            ("add", {"asset": kind, "count": rng.randint(1, 4), **rng.choice([where, {}]), **extra}),
            ("move", {"target": target, **where, **extra}),
            ("move", {"target": target, "direction": way, **rng.choice([{}, {"distance": rng.randint(5, 80)}])}),
            ("move", {"target": few, "direction": rng.choice(["together", "apart"])}),
            ("turn", {"target": target, **rng.choice([{"degrees": rng.randint(-180, 180)}, {"facing": few[0]}])}),
            (
                "resize",
                {"target": target, "factor": rng.uniform(0.5, 1.6), "along": rng.choice([None, "height", "length"])},
            ),
            ("remove", {"target": one}),
            ("duplicate", {"target": target, "count": rng.randint(1, 2), **rng.choice([{}, where])}),
            ("replace", {"target": target, "asset": kind}),
            ("swap", {"target": few[:2], "what": rng.choice(["place", "place", "material", "color"])}),
            ("align", {"target": few, "edge": rng.choice(["center", "left", "back", "top"])}),
            ("distribute", {"target": few, "gap": rng.choice([None, 10])}),
            ("group", {"target": few, "label": "group"}),
            ("would_fit", {"asset": kind, **where}),
            ("repeat", {"target": one, "instead": rng.random() < 0.5}),
        ]
    )
