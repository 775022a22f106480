"""Makes a copy of a stranger's Verilog that is safe to simulate, or says why there is none.

It works on preprocessed text, so no macro can hide a name. Only the copy is compiled, and every
system task in it is on a list of harmless ones, so what was inspected is what runs.
"""

import re

from lightsout.checker.rtl.sources import IDENTIFIER
from lightsout.checker.testbench.replay import CannotRun

_STRING, _ESCAPED_NAME = r'"(?:\\.|[^"\\\n])*"', r"\\\S+"
_COMMENT = re.compile(rf"(?s)({_STRING}|{_ESCAPED_NAME})|//[^\n]*|/\*.*?\*/")
_MODULE = re.compile(
    rf"(?s)\b(?:module|program)\s+(?:automatic\s+|static\s+)?({IDENTIFIER}|{_ESCAPED_NAME})"
    r".*?\bend(?:module|program)\b(?:\s*:\s*\S+)?"
)
# With `timescale gone, a design's delays are in the testbench's nanoseconds.
_DIRECTIVE = re.compile(
    r"`(line\s.*|timescale[^/]*/\s*\d+\s*\w+|default_nettype\s+\w+|resetall|(end)?celldefine)"
)

# What would stop the run, print, or dump a waveform, and the empty statement that replaces it.
_SILENCED = {
    r"\$(fatal|error|warning|info)\b": '$info("")',
    r"\$(finish|stop|exit|dump\w+|(display|write|strobe|monitor)[bho]?)\b": '$write("")',
    r"\b(assert|assume|cover|restrict)\s+property\b": "assert final (1)",
}
_PROPERTY = re.compile(r"(?s)\b(property|sequence)\s+\w+.*?\bend\1\b(\s*:\s*\w+)?")

_HARMLESS = re.compile(
    r"\$(signed|unsigned|cast|bits|size|left|right|low|high|increment|(unpacked_)?dimensions"
    r"|clog2|countones|countbits|onehot0?|isunknown|rtoi|itor|ceil|floor|ln|log10|exp|sqrt|pow"
    r"|readmem[bh]|time|stime|realtime|random|urandom(_range)?|sformatf|typename|unit|root"
    r"|past|rose|fell|stable|changed|sampled|info|write)|`(begin|end)_keywords"
)
# Strings are searched too. An escaped name is passed over only if it cannot hold a call.
_SUSPECT = re.compile(r'\\[\w$.:/\[\]-]+\s|([$`][A-Za-z_][\w$]*|\b(?:import|export)(?=\s*"))')


def harmless_copy(preprocessed: str, top: str) -> str:
    """The top module and all that it uses. Raises `CannotRun` if it might do more than compute."""
    text = _COMMENT.sub(lambda found: found[1] or " ", preprocessed)
    text = _without_unused_modules(_DIRECTIVE.sub(" ", text), top)
    for call, nothing in _SILENCED.items():
        text = _replace_calls(text, call, nothing)
    text = _PROPERTY.sub(" ", text)
    for name in _SUSPECT.findall(text):
        if name and not _HARMLESS.fullmatch(name):
            used = name if name[0] in "$`" else "DPI"
            raise CannotRun(f"the source uses {used}, so it was not run")
    return text


def _without_unused_modules(text: str, top: str) -> str:
    """A testbench often shares the file, and may do things that the design does not."""
    modules = {found[1].removeprefix("\\"): found[0] for found in _MODULE.finditer(text)}
    used, pending = {top}, [modules.get(top, text), _MODULE.sub(" ", text)]
    while pending:
        names = re.findall(rf"{_ESCAPED_NAME}|{IDENTIFIER}", pending.pop())
        new = {name.removeprefix("\\") for name in names} & modules.keys() - used
        used |= new
        pending += [modules[name] for name in new]
    return _MODULE.sub(lambda found: found[0] * (found[1].removeprefix("\\") in used), text)


def _replace_calls(text: str, name: str, replacement: str) -> str:
    """Replace each match of `name`, together with the brackets that follow it."""
    pieces, copied = [], 0
    for call in re.finditer(rf"{_STRING}|{_ESCAPED_NAME}|(?P<name>{name}\s*)", text):
        if call["name"] and call.start() >= copied:
            pieces += [text[copied : call.start()], replacement]
            copied = _after_brackets(text, call.end())
    return "".join([*pieces, text[copied:]])


def _after_brackets(text: str, start: int) -> int:
    depth = 0
    if text.startswith("(", start):
        for token in re.compile(rf"{_STRING}|{_ESCAPED_NAME}|[()]").finditer(text, start):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth == 0:
                return token.end()
    return start
