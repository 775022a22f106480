"""Rewrites VHDL so that signals and variables start with given bits.

The bits are laid out as in GHDL's netlist. Sizes may depend on generics, so each value is
unpacked by a VHDL function, which is declared just before its signal.
"""

import re
from collections.abc import Mapping, Sequence

from lightsout.checker.rtl.vhdl.ghdl import Translation, code_of, copy_name

_VECTORS = ("std_logic_vector", "std_ulogic_vector", "unsigned", "signed")
_NAME = r"[a-z]\w*"
_DECLARATION = re.compile(r"\b(signal|variable)\s+([\w\s,]+):([^;]*?)(?::=([^;]*))?;")

OUT_OF_RANGE = "keeps its declared value, as the given one is out of its range"
"""What the simulation prints after such a signal's name."""

# `-` marks a bit that keeps its declared value. So does a number that is out of range.
_FUNCTION = (
    "subtype {name}_t is {type}; impure function {name} return {name}_t is "
    'variable lo_v : {name}_t{initial}; constant lo_bits : string := "{bits}"; '
    "variable lo_at : positive := 1; variable lo_n : integer; variable lo_ok : boolean; "
    "procedure lo_take(low, high : integer) is "
    "variable size : natural := 0; variable rest : integer := high; begin "
    "if low < 0 and -(low + 1) > rest then rest := -(low + 1); end if; "
    "while rest > 0 loop size := size + 1; rest := rest / 2; end loop; lo_n := 0; "
    "if low < 0 then lo_n := -boolean'pos(lo_bits(lo_at + size) = '1'); end if; "
    "for i in size - 1 downto 0 loop "
    "lo_n := 2 * lo_n + boolean'pos(lo_bits(lo_at + i) = '1'); end loop; "
    "lo_ok := lo_bits(lo_at) /= '-' and low <= lo_n and lo_n <= high; "
    "if lo_bits(lo_at) /= '-' and not lo_ok then "
    'std.textio.write(std.textio.output, "lightsout: {signal} {out_of_range}" & LF); end if; '
    "lo_at := lo_at + size + boolean'pos(low < 0); end; "
    "begin {statements} return lo_v; end; "
)


class _UnknownType(Exception):
    pass


def with_initial_values(
    texts: Sequence[str], translation: Translation, registers: Mapping[str, int]
) -> tuple[list[str], list[str]]:
    """The files' new texts, with the same line numbers, and the registers that were set.

    A port is left as it is. Where instances share a declaration, the first register decides.
    """
    wanted: dict[tuple[str, int, str], list[str]] = {}
    keys = {}
    for register, value in registers.items():
        if (origin := translation.origins.get(register)) and origin.place:
            key = origin.place.file, origin.place.line, origin.name.rpartition(".")[2].rstrip("_")
            keys[register] = key
            known = wanted.setdefault(key, ["-"] * origin.total)
            for bit in range(min(origin.width, len(known) - origin.offset)):
                if known[origin.offset + bit] == "-":
                    known[origin.offset + bit] = str(value >> bit & 1)
    codes = [code_of(text).lower() for text in texts]
    rewritten: list[str] = []
    changed = set()
    for number, (text, code) in enumerate(zip(texts, codes, strict=True)):
        for found in reversed(list(_DECLARATION.finditer(code))):
            values, declared = {}, set()
            for name in re.finditer(_NAME, found[2]):
                line = code.count("\n", 0, found.start(2) + name.start()) + 1
                declared.add(key := (copy_name(number), line, name[0]))
                if bits := wanted.get(key):
                    values[name[0]] = "".join(bits) + "-"
            types = "\n".join([*codes, code[: found.start()]])
            if values and (new := _redeclared(text, found, values, types)):
                text = text[: found.start()] + new + text[found.end() :]
                changed |= declared
        rewritten.append(text)
    return rewritten, sorted(register for register, key in keys.items() if key in changed)


def _redeclared(text: str, found: re.Match[str], values: Mapping[str, str], types: str) -> str:
    """A declaration as one for each of its names, or nothing if its type is not understood."""
    indication = " ".join(found[3].split())
    initial = ""
    if found[4] is not None:
        source = text[found.start(4) : found.end(4)]
        initial = " := " + " ".join(re.sub(r'("[^"\n]*")|--.*', r"\1", source).split())
    try:
        statements = _unpack("lo_v", indication, types)
    except _UnknownType:
        return ""
    new = ""
    for name in re.findall(_NAME, found[2]):
        function = f"power_up_of_{name}"
        if name in values:
            new += _FUNCTION.format(
                name=function,
                signal=name,
                out_of_range=OUT_OF_RANGE,
                type=indication,
                initial=initial,
                bits=values[name],
                statements=statements,
            )
        new += (
            f"{found[1]} {name} : {indication}{f' := {function}' if name in values else initial};"
        )
    return new + "\n" * found[0].count("\n")


def _unpack(target: str, indication: str, types: str, depth: int = 0) -> str:
    """Statements that fill `target` from the next bits. The last definition in `types` counts."""
    found = re.match(rf"\s*(?:\w+\s*\.\s*)*({_NAME})\s*(?:range\s+(.*))?", indication, re.S)
    if found is None or depth > 16:
        raise _UnknownType
    mark, bounds = found[1], " ".join((found[2] or "").split())

    def scalar(limits: str, value: str) -> str:
        return f"lo_take({limits}); if lo_ok then {target} := {value}; end if; "

    def array(dimensions: int, element: str) -> str:
        indices = [f"lo_i{depth}_{n}" for n in range(dimensions)]
        loops = [f"for {i} in {target}'reverse_range({n + 1}) loop " for n, i in enumerate(indices)]
        body = _unpack(f"{target}({', '.join(indices)})", element, types, depth + 1)
        return "".join(loops) + body + "end loop; " * dimensions

    if mark in ("std_logic", "std_ulogic"):
        return scalar("0, 1", "std_ulogic'val(2 + lo_n)")
    if mark in ("bit", "boolean"):
        return scalar("0, 1", f"{mark}'val(lo_n)")
    if mark in (*_VECTORS, "bit_vector"):
        return array(1, "std_ulogic" if mark in _VECTORS else "bit")
    if mark in ("integer", "natural", "positive"):
        if ends := re.fullmatch(r"(.*) to (.*)", bounds):
            return scalar(f"{ends[1]}, {ends[2]}", "lo_n")
        if ends := re.fullmatch(r"(.*) downto (.*)", bounds):
            return scalar(f"{ends[2]}, {ends[1]}", "lo_n")
        ranged = bounds.partition("'")[0] or mark
        return scalar(f"{ranged}'low, {ranged}'high", "lo_n")
    pattern = rf"\b(?:sub)?type\s+{mark}\s+is\b\s*(record\b.*?\bend\s+record|[^;]*)"
    definition = ["", *re.findall(pattern, types, re.S)][-1]
    if definition.startswith("("):
        return scalar(f"0, {mark}'pos({mark}'high)", f"{mark}'val(lo_n)")
    if re.match(r"range\b", definition):
        return scalar(f"integer({mark}'low), integer({mark}'high)", f"{mark}(lo_n)")
    if shape := re.match(r"array\s*\((.*)\)\s*of\s(.*)", definition, re.S):
        return array(re.sub(r"\([^()]*\)", "", shape[1]).count(",") + 1, shape[2])
    if re.match(r"record\b", definition):
        fields = re.findall(r"([\w\s,]+):([^;]*);", definition.removeprefix("record"))
        return "".join(
            _unpack(f"{target}.{name}", element, types, depth + 1)
            for names, element in fields
            for name in re.findall(_NAME, names)
        )
    return _unpack(target, definition, types, depth + 1)
