"""Between JSON and the engine's values. Reading never fails: what does not fit is skipped in silence."""

from functools import cache


def read(engine, kind, given, present):
    """`present` with `given` laid over it. Neither is changed."""
    form, family = type(given), kind.kind
    if given is None:
        return kind.blank()
    if family in ("float", "int"):
        return given if form in (int, float) else present
    if family == "struct":
        return present | read_fields(engine, kind.fields, given, present.__getitem__) if form is dict else present
    if family == "array":
        for index, item in enumerate(given if form is list else ()):
            present = read_item(engine, kind, item, present, index)
        return present
    if family == "bool":
        return given if form is bool else present
    if form is not str:
        return present
    if family == "enum":
        return _member(kind, given) or present
    if family in ("object", "class"):
        return engine.find(given, load=True)  # The engine turns one of the wrong class into null.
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


def write(kind, value):
    return _writer(kind)(value)


@cache
def _writer(kind):
    if kind.kind == "float":
        return _single if kind.cpp == "float" else _number
    if kind.kind == "struct":
        fields = [(name, _writer(field)) for name, field in kind.fields.items()]
        return lambda value: {name: convert(value[name]) for name, convert in fields}
    if kind.kind == "array":
        return lambda value: list(map(_writer(kind.item), value))
    if kind.kind == "enum":
        return kind.members.__getitem__
    if kind.kind in ("object", "class"):
        return lambda value: value.path if value else ""
    return lambda value: value


def _number(value):
    """A whole number has no decimal point."""
    return int(value) if value % 1 == 0 and -1e15 < value < 1e15 else float(value)


def _single(value):
    """Only six digits are sent."""
    return _number(float(f"{value:g}")) if value else 0
