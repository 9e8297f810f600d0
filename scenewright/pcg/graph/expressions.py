"""Small arithmetic over a graph's parameters, such as "$width / 2". It is parsed and walked, and never run as code."""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from scenewright.core.errors import InvalidInput, did_you_mean, quoted
from scenewright.core.words import listed

_PARAMETER = "parameter_"
_MOST_TERMS = 150
_CONSTANTS = {"true": True, "false": False, "null": None, "pi": math.pi}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "sqrt": math.sqrt,
    "round": lambda value, digits=None: round(value, digits if digits is None else int(digits)),
    "floor": math.floor,
    "ceil": math.ceil,
    "clamp": lambda value, low, high: min(max(value, low), high),
}
_SYNTAX = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Constant, ast.Load),
    *(ast.And, ast.Or, ast.Not, ast.Eq, ast.NotEq, *_ARITHMETIC),
)
GRAMMAR = (
    "$parameter, numbers, 'text', true, false, null, pi, + - * / // % **, comparisons, and, or, not, A if B else C, "
    f"{', '.join(FUNCTIONS)}, default(A, B)"
)


class Computed(float):
    """The result of arithmetic, which a field for whole numbers rounds where it would refuse a literal."""


def resolved(value: Any, parameters: Mapping[str, Any]) -> Any:
    """A field's value with each expression in it, at any depth, worked out. Any text with a `$` is one."""
    if isinstance(value, dict):
        worked = {key: resolved(each, parameters) for key, each in value.items()}
        return {key: each for key, each in worked.items() if each is not None}
    if isinstance(value, list):
        return [resolved(each, parameters) for each in value]
    if not (isinstance(value, str) and "$" in value):
        return value
    tree, names = _parsed(value)
    for name in names:
        if name not in parameters:
            declared = f"The graph declares {listed(parameters)}." if parameters else 'Declare it in "parameters".'
            raise InvalidInput(f"There is no parameter {quoted(name)}.{did_you_mean(name, parameters, declared)}")
    try:
        result = _value(tree, parameters)
    except (ArithmeticError, ValueError, TypeError) as error:
        raise InvalidInput(f"{quoted(value)} cannot be worked out: {error}.", arithmetic=True) from None
    return Computed(result) if isinstance(result, float) else result


@functools.lru_cache(maxsize=1024)
def _parsed(text: str) -> tuple[ast.expr, tuple[str, ...]]:
    unreadable = InvalidInput(f"{quoted(text)} is not an expression. One may hold {GRAMMAR}. Lengths are centimetres.")
    try:
        tree = ast.parse(re.sub(r"\$(?=[A-Za-z_])", _PARAMETER, text.strip()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise unreadable from None
    terms = list(ast.walk(tree))
    if len(terms) > _MOST_TERMS:
        raise InvalidInput(f"{quoted(text)} is too long: an expression has at most {_MOST_TERMS} parts.")
    called = [term.func for term in terms if isinstance(term, ast.Call)]
    if not all(isinstance(each, ast.Name) and each.id in (*FUNCTIONS, "default") for each in called):
        raise unreadable
    names = [term.id for term in terms if isinstance(term, ast.Name) and term not in called]
    if not all(isinstance(term, _SYNTAX) for term in terms):
        raise unreadable
    if not all(name.startswith(_PARAMETER) or name in _CONSTANTS for name in names):
        raise unreadable
    return tree, tuple(name.removeprefix(_PARAMETER) for name in names if name not in _CONSTANTS)


def _value(term: ast.expr, parameters: Mapping[str, Any]) -> Any:
    def of(inner: ast.expr) -> Any:
        return _value(inner, parameters)

    match term:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return _CONSTANTS[name] if name in _CONSTANTS else parameters[name.removeprefix(_PARAMETER)]
        case ast.IfExp(test, body, otherwise):
            return of(body if of(test) else otherwise)
        case ast.BoolOp(op, values):
            for each in values:
                if bool(result := of(each)) == isinstance(op, ast.Or):
                    break
            return result
        case ast.UnaryOp(ast.Not(), operand):
            return not of(operand)
        case ast.UnaryOp(op, operand):
            return _applied(_ARITHMETIC[type(op)], of(operand))
        case ast.BinOp(left, op, right):
            return _applied(_ARITHMETIC[type(op)], of(left), of(right))
        case ast.Compare(left, ops, others):
            sides = [of(each) for each in (left, *others)]
            return all(_compared(op, a, b) for op, a, b in zip(ops, sides, sides[1:], strict=False))
        case ast.Call(ast.Name("default"), arguments):
            return next((each for each in map(of, arguments) if each is not None), None)
        case ast.Call(ast.Name(name), arguments):
            return _applied(FUNCTIONS[name], *map(of, arguments))
    raise AssertionError(term)


def _compared(op: ast.cmpop, left: Any, right: Any) -> bool:
    if isinstance(op, ast.Eq | ast.NotEq):
        return bool(left == right) == isinstance(op, ast.Eq)
    return bool(_applied(_ARITHMETIC[type(op)], left, right))


def _applied(function: Callable[..., Any], *operands: Any) -> Any:
    """Null if any operand is. Floats throughout, so that no number grows without bound."""
    if any(each is None for each in operands):
        return None
    for each in operands:
        if not isinstance(each, int | float):
            raise TypeError(f"{quoted(each)} is not a number")
    return function(*map(float, operands))
