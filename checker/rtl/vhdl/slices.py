"""Rewrites slices at a variable position, as in `v(5 * i + 4 downto 5 * i)`.

GHDL takes the two bounds apart to find the width. It gives up on most expressions, and does the
rest in the few bits of `i`, where they overflow. So the position is first put in a whole integer.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lightsout.checker.rtl.vhdl.subtypes import VECTORS, type_of
from lightsout.checker.rtl.vhdl.syntax import (
    ADDED,
    ASSIGNMENTS,
    STATEMENTS,
    Edit,
    Node,
    Source,
    name_end,
)
from lightsout.checker.rtl.vhdl.tokens import Token, bracketed, code, find, outer, pieces, spelling

Tokens = Sequence[Token]


class _Slice(NamedTuple):
    position: Tokens  # what the new name is to hold
    bounds: Tokens  # in terms of that name
    span: Tokens  # the left bound less the right, as a constant


def name_positions(source: Source) -> Iterator[Edit]:
    """One round. A slice inside another is left for the next."""
    added: dict[Node, list[tuple[str, Tokens, Tokens]]] = defaultdict(list)
    for node in source.of_kind(*STATEMENTS, "branch"):
        statement = node.parent if node.kind == "branch" and node.parent else node
        head, done = source.head(node), 0
        if statement.kind == "generate" or spelling(head[:1]) == "while":
            continue
        for start, at in _brackets(head):
            bounds, name = bracketed(head, at), f"{ADDED}_{len(source.tokens)}_{node.first + at}"
            if start >= done and (found := _with_name(source, node, bounds, name)):
                done = at + len(bounds) + 2
                new = code(head[at], head[start : at + 1], found.bounds, ")")
                function = _as_vector(source, node, start, done, f"{name}_bits")
                new = (
                    code(head[start], f"{name}_bits(", new, ",", found.span, ")")
                    if function
                    else new
                )
                if not function and start == 0 and head[done].word in ASSIGNMENTS:
                    yield from _size_value(source, node, done + 1, found.span)
                added[statement].append((name, found.position, function))
                yield Edit(node.first + start, node.first + done, new)
    for statement, positions in added.items():
        near, owner = source.tokens[statement.first], statement.owner
        declarations: list[Token] = []
        steps: list[Token] = []
        for name, value, helper in positions:
            keyword, arrow = ("variable", ":=") if owner else ("signal", "<=")
            declarations += code(near, f"{keyword} {name} : integer;", helper)
            steps += code(near, f"{name} {arrow} integer(", value, ");")
            if owner:  # GHDL looks through a variable, but not through a choice
                steps += code(near, f"if {name} = 0 then {name} := 0; end if;")
        if owner:
            yield Edit(owner.begin, owner.begin, declarations)
            before, after = code(near, "if true then", steps), "; end if;"
        else:
            before = code(near, f"{positions[0][0]}_block : block", declarations, "begin", steps)
            after = "; end block;"
        yield Edit(statement.start, statement.start, before)
        last = statement.stop - 1
        yield Edit(last, last + 1, code(source.tokens[last], after))


def _size_value(source: Source, node: Node, start: int, span: Tokens) -> Iterator[Edit]:
    """GHDL crashes on a literal or aggregate that takes its bounds from such a slice."""
    head, at = source.head(node), node.first + start
    value, mark = head[start:-1], type_of(source, node, head[: start - 1]).mark
    if mark in VECTORS and len(value) == 1 and value[0].word.endswith('"'):
        yield Edit(at, at + 1, code(value[0], f"{mark}'(", value, ")"))
    elif mark in VECTORS and spelling(value[:2]) == "( others":
        yield Edit(at, at + 2, code(value[0], f"{mark}'(0 to abs", span))


def _brackets(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each name starts, with each bracket that opens in it. The last bracket comes first."""
    for start, token in enumerate(tokens):
        if token.is_name and not (start and tokens[start - 1].word in (".", "'")):
            name = tokens[start : name_end(tokens, start)]
            yield from reversed([(start, start + at) for at, word in outer(name) if word == "("])


def _with_name(source: Source, node: Node, bounds: Tokens, name: str) -> _Slice | None:
    middle = find(bounds, "to", "downto")
    if middle == len(bounds) or find(bounds, "=>", ",", "range") < len(bounds):
        return None
    left, right = bounds[:middle], bounds[middle + 1 :]
    # An operand on which the width depends can only be a constant, such as a function's parameter.
    moving = [
        operand
        for operand in (*_operands(left), *_operands(right))
        if _varies(source, node, operand)
        and _value(left, operand) - _value(right, operand) == _value(left) - _value(right)
    ]
    if not moving:
        return None

    def at(bound: Tokens, value: str) -> list[Token]:
        return code(bounds[0], "(", _replaced(bound, moving, value), ")")

    span = code(bounds[0], "(", at(left, "0"), "-", at(right, "0"), ")")
    position, low = right, code(bounds[0], name)
    if len(moving) == 2 and spelling(moving[0]) == spelling(moving[1]):
        # With its stride known, a slice needs fewer gates.
        stride = code(bounds[0], "(", at(right, "1"), "-", at(right, "0"), ")")
        position, low = moving[0], code(bounds[0], name, "*", stride, "+", at(right, "0"))
    return _Slice(position, code(bounds[0], low, "+", span, [bounds[middle]], low), span)


def _as_vector(source: Source, node: Node, start: int, stop: int, name: str) -> list[Token]:
    """A function that gives a slice fixed bounds, without which GHDL crashes on most uses of it.

    Nothing, if the slice is written or its bounds may matter.
    """
    head = source.head(node)
    mark = type_of(source, node, head[start:stop]).mark
    written = any(token is head[start] for _, token in source.written(node))
    if mark not in VECTORS or written or node.kind == "instance" or head[stop].word in "('":
        return []
    for caller, at in _brackets(head):
        if at < start < at + len(bracketed(head, at)) + 1 and _uses_bounds(
            source, node, head[caller]
        ):
            return []
    bounds = bracketed(head, max(at for at, word in outer(head[start:stop]) if word == "(") + start)
    ends = "span downto 0" if find(bounds, "downto") < len(bounds) else "0 to -span"
    return code(
        head[start],
        f"function {name} (x : {mark}; span : integer) return {mark} is "
        f"variable bits : {mark}({ends}); begin bits := x; return bits; end;",
    )


def _uses_bounds(source: Source, node: Node, name: Token) -> bool:
    """Whether a function's result may depend on where a vector starts, as an index would."""
    function = source.lookup(node, name.word)
    if function is None or function.kind != "subprogram":
        return name.word in ("find_leftmost", "find_rightmost")
    text = spelling(source.tokens[function.node.body : function.node.stop])
    vectors = "|".join(map(re.escape, _parameters(function.node)))
    indices = re.findall(rf"for (\w+) in (?:{vectors}) ' (?!length)", text)
    text = re.sub(r"for \w+ in .*? loop|\w+ \( [^()]* \)", "", text)
    return bool(
        re.search(rf"\b(?:{vectors}) ' (left|right|high|low)\b", text)
        or {*indices} & {*text.split()}
    )


def _parameters(function: Node) -> list[str]:
    return [name for name, found in function.names.items() if found.kind == "parameter"]


def _varies(source: Source, node: Node, operand: Tokens) -> bool:
    """Whether an operand is an `integer` that may change."""
    for declaration, _ in source.uses(node, operand):
        own_type = source.lookup(node, declaration.mark)
        if declaration.token.word.startswith(ADDED) or (
            len(operand) == 1 and own_type and own_type.kind == "type"
        ):
            return False
        if declaration.kind in ("signal", "variable", "shared", "parameter") or (
            declaration.kind == "constant" and declaration.node.owner
        ):
            return True
    return False


def _terms(expression: Tokens) -> Iterator[tuple[int, list[Tokens]]]:
    """A sum's terms, each as its sign and its factors."""
    cuts = [position for position, word in outer(expression) if word in ("+", "-")]
    for start, stop in zip([-1, *cuts], [*cuts, len(expression)], strict=True):
        if term := expression[start + 1 : stop]:
            product = find(term, "/", "mod", "rem") == len(term)
            sign = -1 if start >= 0 and expression[start].word == "-" else 1
            yield sign, [f for f in pieces(term, "*") if f] if product else [term]


def _in_brackets(factor: Tokens) -> bool:
    return factor[0].word == "(" and len(bracketed(factor, 0)) == len(factor) - 2


def _operands(expression: Tokens) -> Iterator[Tokens]:
    """What is left when sums, products and brackets are taken apart."""
    for _, factors in _terms(expression):
        for factor in factors:
            yield from _operands(factor[1:-1]) if _in_brackets(factor) else [factor]


def _value(expression: Tokens, changed: Tokens = ()) -> int:
    """With a large, arbitrary number for each operand, and another for the one that is changed."""
    total = 0
    for product, factors in _terms(expression):
        for factor in factors:
            text = spelling(factor)
            if _in_brackets(factor):
                product *= _value(factor[1:-1], changed)
            elif text.isdecimal():
                product *= int(text)
            else:
                product *= random.Random(text).getrandbits(64) + (text == spelling(changed))
        total += product
    return total


def _replaced(expression: Tokens, operands: Sequence[Tokens], text: str) -> list[Token]:
    firsts = {id(operand[0]) for operand in operands}
    members = {id(token) for operand in operands for token in operand}
    new: list[Token] = []
    for token in expression:
        new += code(token, text) if id(token) in firsts else [token] * (id(token) not in members)
    return new
