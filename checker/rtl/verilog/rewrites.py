"""Changes the text that slang reads, and nothing that the user or a simulator sees.

`marked` adds what slang would otherwise lose. The repairs say the same thing in other words, at a
place where slang gave up. Each returns None if it cannot be sure of that. Lines keep their numbers.
"""

import re
from collections.abc import Iterator

from lightsout.checker.rtl.cells import WILDCARDS
from lightsout.checker.rtl.verilog.cases import CASEZ, IF
from lightsout.checker.rtl.verilog.text import (
    after_brackets,
    blanked,
    edited,
    next_outside_brackets,
    one_line,
    statement_end,
)

_Edit = tuple[int, int, str]

_MARKED = re.compile(
    r"(?<![\w$`])(?:`(?:define|undef|ifn?def)\s+\w+"
    r"|(?P<block>always_(?:comb|ff|latch)|always(?=\s*(?:[@#`]|begin\b|wait\b))|initial)"
    r"|(?:(?P<check>unique0?|priority)\s+)?(?P<choice>case[xz]?|if)(?=\s*\()"
    r"|supply(?P<level>[01])(?!\s*[,)]))(?![\w$])"
)
_PRAGMA = re.compile(r"(?:synopsys|synthesis|pragma)\b(.*)")
_CHECKS = {
    "unique": ["full_case", "parallel_case"],
    "unique0": ["parallel_case"],
    "priority": ["full_case"],
}
_WILDCARD_EQUAL = f"(* {WILDCARDS} *)"
_HEAD = re.compile(r"\balways\w*\s*@\s*\(")


def marked(file: str, text: str) -> str:
    """A text with attributes that slang hands on, and with wires for its supply nets.

    slang's syntax tree has no places, so each block gets its own as an attribute. Its RTLIL does
    not tell a `casez` from a `case`, and it ignores `// synopsys full_case` and `unique if`.
    """
    code, line, counted = blanked(text), 1, 0
    edits: list[_Edit] = []
    for found in _MARKED.finditer(code):
        start, names = found.start(), []
        if found["block"]:
            line, counted = line + code.count("\n", counted, start), start
            names = [f"\\{file}:{line}"]
        elif found["choice"] == "if":
            names = [*_CHECKS[found["check"]], f'{IF} = "{IF}"'] if found["check"] else []
        elif found["choice"]:
            end = after_brackets(code, start)
            label = re.compile(r"\S").search(code, end)
            comments = text[end : label.start() if label else end]
            pragmas = " ".join(_PRAGMA.findall(comments))
            names = [name for name in _CHECKS["unique"] if name in pragmas]
            names += [f'{CASEZ} = "{CASEZ}"'] * (found["choice"] == "casez")
        elif found["level"]:
            edits += _supply_nets(code, found)
        if names:
            edits.append((start, start, f"(* {', '.join(names)} *) "))
    return edited(text, edits)


def _supply_nets(code: str, keyword: re.Match[str]) -> Iterator[_Edit]:
    end = keyword.end()
    if re.search(r"\b(?:in|out)\w*\s*$", code[max(keyword.start() - 20, 0) : keyword.start()]):
        return  # a port
    yield keyword.start(), end, "wire"
    while code[(end := next_outside_brackets(code, end, ",;")) : end + 1] in (",", ";"):
        yield end, end, f" = '{keyword['level']}"
        if code[end] == ";":
            break
        end += 1


def repeat_loop(text: str, at: int) -> str | None:
    """`repeat (n)` as a `for` loop."""
    code = blanked(text)
    if not code.startswith("repeat", at):
        return None
    end = after_brackets(code, at)
    count, step = one_line(text[code.index("(", at) : end]), f"lightsout_step_{at}"
    # The limit is copied, because `repeat` reads it only once.
    loop = f"for (integer {step} = {count}; {step} > 0; {step}--)"
    return edited(text, [(at, end, loop)])


def disable(text: str, at: int) -> str | None:
    """`disable` as `break` or `continue`, where it leaves one loop or one step of it."""
    code = blanked(text)
    found = re.compile(r"disable\s+(\w+)").match(code, at)
    blocks = list(re.finditer(rf"\bbegin\s*:\s*{found[1]}\b", code[:at])) if found else []
    if not found or not blocks or (end := statement_end(code, blocks[-1].start())) < at:
        return None
    starts = (loop.start() for loop in re.finditer(r"\b(?:for|foreach|while|repeat)\b", code[:at]))
    loops = [start for start in starts if statement_end(code, start) > at]
    inner = [start for start in loops if start > blocks[-1].start()]
    if len(inner) == 1 and re.fullmatch(
        r"\s*end[\s:]*\w*", code[statement_end(code, inner[0]) : end]
    ):
        return edited(text, [(*found.span(), "break")])
    if (
        loops
        and not inner
        and not code[after_brackets(code, loops[-1]) : blocks[-1].start()].strip()
    ):
        return edited(text, [(*found.span(), "continue")])
    return None


def initial_value(text: str, at: int) -> str | None:
    """`<=` in an `initial` block, as `=`."""
    sign = next_outside_brackets(blanked(text), at, "<;")
    return edited(text, [(sign, sign + 1, "")]) if text.startswith("<=", sign) else None


def increment(text: str, at: int) -> str | None:
    """The statement `count[i]++`, in which `i` varies, as `count[i] += 1`."""
    code = blanked(text)
    found = re.compile(r"([+-])\1(?=\s*;)").match(code, next_outside_brackets(code, at, "+-;"))
    if (
        not found
        or not re.search(r"[\w;):]\s*$", code[:at][-200:])
        or code[:at].rstrip().endswith("return")
    ):
        return None
    return edited(text, [(*found.span(), f" {found[1]}= 1")])


def wildcard_equality(text: str, at: int) -> str | None:
    """`==?` with a signal on its right, as a marked `===`."""
    found = re.compile(r"([=!])=\?|;").search(blanked(text), at)
    if not found or not found[1]:
        return None
    return edited(text, [(*found.span(), f"{found[1]}== {_WILDCARD_EQUAL} ")])


def inside_item(text: str, at: int) -> str | None:
    """An item of `inside` that has a signal in it, as a range: of the tested value, or empty."""
    code = blanked(text)
    opening = next_outside_brackets(code, at - 1, ";", -1)
    if found := re.search(r"\s*\binside\s*$", code[:opening] if code[opening] == "{" else ""):
        subject = _operand_before(code, found.start())
    else:
        subject = _case_subject(code, at)
    if subject is None:
        return None
    end = next_outside_brackets(code, at, ",:")
    value = f"({one_line(text[subject])})"
    hit = f"({value} === {_WILDCARD_EQUAL} ({one_line(text[at:end])}))"
    return edited(text, [(at, end, f"[({hit} ? {value} : 1) : ({hit} ? {value} : 0)]")])


def _operand_before(code: str, end: int) -> slice | None:
    """A name with its selects, or something in brackets, that no tighter operator precedes."""
    start = end
    while start and re.match(r"[\w$.'\])}]", code[start - 1]):
        closes = code[start - 1] in ")]}"
        start = next_outside_brackets(code, start - 2, "", -1) if closes else start - 1
    looser = re.search(r"(?:[({,?:;]|(?<!>)=|&&|\|\||\breturn)\s*$", code[:start][-200:])
    return slice(start, end) if looser and start < end else None


def _case_subject(code: str, at: int) -> slice | None:
    for found in reversed(list(re.finditer(r"\bcase\b", code[:at]))):
        if statement_end(code, found.start()) > at:
            return slice(found.end(), after_brackets(code, found.end()))
    return None


def asynchronous_reset(text: str, at: int) -> str | None:
    """A block that tests its reset in some other way, as `if (reset) ... else ...`.

    The first branch is a copy of the body, with the reset's value in the place of its name.
    """
    code = blanked(text)
    heads = list(_HEAD.finditer(code, 0, at))
    if not heads:
        return None
    start = after_brackets(code, heads[-1].start())
    end = statement_end(code, start)
    edges = re.findall(r"\b(pos|neg)edge\s+(\w+)", code[heads[-1].end() : start])
    resets = [(edge, name) for edge, name in edges if re.search(rf"\b{name}\b", code[start:end])]
    if len(edges) != 2 or len(resets) != 1 or end <= at:
        return None
    [(edge, name)] = resets
    if "lightsout_reset" in code[start:end] or not _all_test(code[start:end], name):
        return None
    copy = re.sub(r"\b(begin|end)\s*:\s*\w+", r"\1", one_line(text[start:end]))
    copy = re.sub(rf"(?<![\w$.]){name}\b", "1'b1" if edge == "pos" else "1'b0", copy)
    test = name if edge == "pos" else f"!{name}"
    return edited(
        text, [(start, start, f" if ({test}) (* lightsout_reset *) begin {copy} end else ")]
    )


def _all_test(code: str, reset: str) -> bool:
    """Whether each statement is an `if` or a `?:` on the reset alone."""
    if block := re.fullmatch(r"(?s)\s*begin\b(?:\s*:\s*\w+)?(.*)\bend(?:\s*:\s*\w+)?\s*", code):
        code = block[1]
    test = rf"[\s(!~]*{reset}\s*(?:[=!]==?\s*[\d'bdh]+)?[\s)]*"
    while code.strip():
        end = statement_end(code, 0)
        tested = re.fullmatch(rf"\s*if{test}", code[: after_brackets(code, 0)])
        if not tested and not re.match(rf"[^;=]*<=(?:\s*#\s*\w+)?{test}\?", code):
            return False
        code = code[end:]
    return True


def nonblocking(text: str, at: int, name: str) -> str | None:
    """The block around a position, with `<=` for each `=` that assigns a variable."""
    code = blanked(text)
    heads = list(_HEAD.finditer(code, 0, at))
    if not heads:
        return None
    start = after_brackets(code, heads[-1].start())
    target = re.compile(
        rf"(?:[;):]|\b(?:begin|else|end|endcase|default)\b(?:\s*:\s*\w+)?)\s*{re.escape(name)}\b"
    )
    edits = []
    for found in target.finditer(code, start - 1, statement_end(code, start)):
        sign = next_outside_brackets(code, found.end(), "=<>!?:;+-*/%&|^")
        if re.match("=[^=]", code[sign : sign + 2]):
            edits.append((sign, sign, "<"))
    return edited(text, edits) if edits else None
