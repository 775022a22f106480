"""Rewrites the assignment of a constant to an object whose parts are assigned too.

After `v <= "1011"; if c then v(3 downto 2) <= a; end if;` GHDL 2.0 cuts the constant in pieces, and
counts their bits from the wrong end. It does so only while the whole object is known to be that
constant, which ends when one of its elements is assigned.
"""

import re
from collections.abc import Iterator

from lightsout.checker.rtl.vhdl.subtypes import base_type, first_element, type_of
from lightsout.checker.rtl.vhdl.syntax import ADDED, ASSIGNMENTS, Declaration, Edit, Node, Source
from lightsout.checker.rtl.vhdl.tokens import Token, code, find, spelling

# A constant whose bits are all alike may be cut from either end.
_UNIFORM = re.compile(r"""(\( others => )+'.'( \))+|x?"0*"|"1*\"""")


def assign_an_element(source: Source) -> Iterator[Edit]:
    writes = [
        (node, declaration, token)
        for node in source.of_kind(*ASSIGNMENTS, "call")
        if node.owner
        for declaration, token in source.written(node)
    ]
    after = {id(a): b.word for a, b in zip(source.tokens, source.tokens[1:], strict=False)}
    in_parts = {
        declaration.token
        for node, declaration, token in writes
        if after[id(token)] in ("(", ".")
        or token.word != declaration.token.word
        or (node.kind == "call" and declaration.kind == "signal")
        or (node.kind == "<=" and declaration.kind == "parameter")
    }
    for declaration in source.declarations():
        owner, head = declaration.node.owner, source.head(declaration.node)
        if owner and owner.kind == "subprogram" and declaration.token in in_parts:
            initial = spelling(head[find(head, ":=") + 1 : -1])
            if _is_variable(source, declaration) and (
                declaration.kind == "parameter" or (initial and not _UNIFORM.fullmatch(initial))
            ):
                at = owner.begin + 1
                yield Edit(at, at, _touch(source, owner, declaration.token, declaration))
    for node, declaration, token in writes:
        head, named = source.head(node), source.lookup(node, token.word)
        value = head[find(head, *ASSIGNMENTS) + 1 :]
        if declaration.token not in in_parts or after[id(token)] in ("(", "."):
            continue
        if _UNIFORM.fullmatch(spelling(value[:-1])) or named is None:
            continue
        if named.kind == "alias" and len(source.aliased(named)) > 1:
            continue
        if _is_variable(source, declaration):
            if touch := _touch(source, node, declaration.token, declaration):
                statement = code(token, "if true then", head, touch, "end if;")
                yield Edit(node.first, node.stop, statement)
        elif node.kind != "call" and head[0] is token and node.owner:
            # A signal's new value cannot be read back, so it goes through a variable.
            [copy] = code(token, f"{ADDED}_copy_{node.first}")
            if touch := _touch(source, node, copy, declaration):
                whole = base_type(source, node, declaration.indication)
                bounds = [] if whole.constrained else code(token, "(", [token], "'range)")
                declared = code(token, "variable", [copy], ":", declaration.indication, bounds, ";")
                yield Edit(node.owner.begin, node.owner.begin, declared)
                value = value[value[0].word == "transport" : find(value, "after", ";")]
                steps = code(token, [copy], ":=", value, ";", touch, head[:2], [copy], ";")
                yield Edit(node.first, node.stop, code(token, "if true then", steps, "end if;"))


def _is_variable(source: Source, declaration: Declaration) -> bool:
    """Whether it is one, and may be read."""
    if declaration.kind != "parameter":
        return declaration.kind in ("variable", "shared")
    return declaration.mode == "inout" and not any(
        written.token == declaration.token
        for node in declaration.node.walk()
        if node.kind == "<="
        for written, _ in source.written(node)
    )


def _touch(source: Source, node: Node, name: Token, like: Declaration) -> list[Token]:
    """A statement that assigns an element of a variable to itself."""
    whole = type_of(source, like.node, [like.token])
    element = first_element(source, node, [name], whole)
    if len(element) == 1:
        return []
    test = code(name, [name], "'length > 0") if whole.dimensions else code(name, "true")
    return code(name, "if", test, "then", element, ":=", element, "; end if;")
