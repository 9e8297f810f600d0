"""Between JSON and the engine's values. Reading never fails: what does not fit is skipped in silence."""

import ctypes

FLOAT_MAX = 3.4028234663852886e38


def read(engine, kind, given, present):
    """`present` with `given` laid over it. Neither is changed."""
    form, family = type(given), kind.kind
    if given is None:
        return kind.blank()
    if family == "float":
        if form not in (int, float):
            return present
        return ctypes.c_float(min(given, FLOAT_MAX)).value if kind.cpp == "float" else float(given)
    if family == "struct":
        return present | read_fields(engine, kind.fields, given, present.__getitem__) if form is dict else present
    if family == "array":
        for index, item in enumerate(given if form is list else ()):
            present = read_item(engine, kind, item, present, index)
        return present
    if family == "bool":
        return given if form is bool else present
    if family == "int":
        return (int(given) % 256 if kind.cpp == "uint8" else int(given)) if form in (int, float) else present
    if form is not str:
        return present
    if family == "enum":
        return _member(kind, given) or present
    if family in ("object", "class"):
        return _load(engine, kind, given)
    return given


def read_fields(engine, kinds, given, present):
    """The fields that `given` names, in any case. `present` gives a field's value by its name."""
    found = {}
    for key, value in given.items():
        if name := spelling(kinds, key):
            found[name] = read(engine, kinds[name], value, present(name))
    return found


def read_item(engine, kind, given, present, index):
    """An array with one element written. It grows to reach the index, and never shrinks."""
    items = present + [kind.item.blank() for _ in range(index + 1 - len(present))]
    items[index] = read(engine, kind.item, given, items[index])
    return items


def spelling(names, name):
    if name in names:
        return name
    name = name.lower()
    return next((each for each in names if each.lower() == name), None)


def _member(kind, text):
    by_display = (name for name, display in kind.members.items() if display.lower() == text.lower())
    return next(by_display, None) or spelling(kind.members, text.rpartition("::")[2])


def _load(engine, kind, path):
    found = engine.find(path, load=True) if path else None
    if found is None:
        return None
    fits = found.is_a(kind.uclass) if kind.kind == "object" else hasattr(found, "lineage")
    return found if fits else None


def write(kind, value):
    family = kind.kind
    if family == "float":
        # A single has six digits on the wire, and no whole number has a decimal point.
        number = float(f"{value:g}") if kind.cpp == "float" else float(value)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number
    if family == "struct":
        return {name: write(field, value[name]) for name, field in kind.fields.items()}
    if family == "array":
        return [write(kind.item, each) for each in value]
    if family == "enum":
        return kind.members[value]
    if family in ("object", "class"):
        return value.path if value is not None and value.valid else ""
    return value
