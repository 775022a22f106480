"""The symbols that lights are written in, and which of them is lit."""

import functools

TRUE, FALSE = "\ue001", "\ue000"  # a word stands for one character, so that every light is one
WORDS = {"true": TRUE, "on": TRUE, "yes": TRUE, "false": FALSE, "off": FALSE, "no": FALSE}
_DARK = FALSE + "0.-_·□○◯☐░⬛⚫"
_LIT = TRUE + "1*@■●☑☒█💡🟨🟡🟧🟠🟥🔴🟩🟢🟦🔵"
_EITHER = "#ox⬜⚪"
KNOWN = _DARK + _LIT + _EITHER + "2"
THREE_COLOURS = {"0": 0, "1": 1, "2": 2, ".": 0, "-": 0}


def named(symbol: str) -> str:
    """The character for a symbol as the user gives it."""
    symbol = symbol.lower() if symbol.isascii() else symbol.replace("\ufe0f", "")
    return WORDS.get(symbol, symbol)


@functools.cache
def meaning(symbols: frozenset[str], lit: str | None) -> dict[str, int] | None:
    """The digit for each of one or two symbols, or None if custom does not settle it."""
    if lit is None:
        lit = _customary(symbols)
    if lit is None or (len(symbols) == 2 and lit not in symbols):
        return None
    return {symbol: int(symbol == lit) for symbol in symbols}


def _customary(symbols: frozenset[str]) -> str | None:
    if symbols == {"#", "o"}:
        return "o"
    bright = [symbol for symbol in symbols if symbol not in _DARK]
    if len(symbols) == 1:
        return None if symbols <= set("#⬜⚪") else "".join(bright)
    # Beside a 0, anything but a 1 may be a slip of the finger. Black and white go both ways.
    if len(bright) != 1 or ("0" in symbols and bright != ["1"]) or bright[0] in "⬜⚪":
        return None
    return bright[0]
