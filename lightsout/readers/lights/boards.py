"""Reads boards as people write them. `docs/boards.md` states the rules."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from lightsout.design.lights.algebra import Digits
from lightsout.readers.input_text import Source
from lightsout.readers.lights import board_layout, board_lines, board_symbols, board_titles
from lightsout.readers.lights.board_layout import BLANK, Gap, Item, Piece, Row
from lightsout.readers.lights.board_lines import COMMENT, RULE, TITLE
from lightsout.toolchain.errors import Refused

LARGEST = 1000
"""The most rows, and the most columns."""
MOST_LIGHTS = 4_000_000
"""The most lights in one text, over all its boards."""
MOST_LINES = 1_100_000


@dataclass
class Reader:
    """Reads one text, given what the user has said about its boards."""

    source: Source
    rows: int | None = None
    cols: int | None = None
    states: int = 2
    lit: str | None = None
    notes: dict[str, None] = field(default_factory=dict)
    """What was inferred, each said once."""

    def boards(self) -> list[Digits]:
        """The boards, in order. Raises `Refused` where it would have to guess."""
        self._lit = None if self.lit is None else board_symbols.named(self.lit)
        if self._lit is not None and (len(self._lit) != 1 or self.states != 2):
            raise Refused(f"--lit takes one symbol of a two-state board, not {self.lit!r}")
        self._check_size()
        self._outline = board_lines.outline(self.source.text, self._lit)
        self._symbols = frozenset(self._outline).difference(
            board_lines.PUNCTUATION, "\n", TITLE, COMMENT, RULE
        )
        if sum(map(self._outline.count, self._symbols)) > MOST_LIGHTS:
            raise Refused(f"{self.source.name}: it is past the limit of {MOST_LIGHTS:,} lights")

        items = board_layout.items(self.source, self._outline)
        if not self._symbols:
            gaps = [item for item in items if isinstance(item, Gap) and item.mark != BLANK]
            raise board_titles.no_board(self.source, gaps)
        self._check_titles(items)
        pieces = [piece for block in _blocks(items) for piece in self._settled(*block)]
        self._check_count(pieces)
        return [board for piece in self._single_spaced(pieces) for board in self._shaped(piece)]

    def _check_size(self) -> None:
        """Refuse by counting characters, which is far quicker than reading them."""
        text = board_lines.without_padding(self.source.text)
        for counted, most, what in (
            ("\n", MOST_LINES, "lines"),
            ("[({", MOST_LINES, "brackets"),
            ("012xXoO#*-", 2 * MOST_LIGHTS, "digits and marks"),
        ):
            if sum(map(text.count, counted)) > most:
                raise Refused(f"{self.source.name}: it is past the limit of {most:,} {what}")
        if board_lines.is_mostly_prose(text, self._lit):
            raise Refused(f"{self.source.name}: it is past the limit for text that is no board")

    def _check_count(self, pieces: list[Piece]) -> None:
        """A number above a tall board may be the count of several, with nothing between them."""
        header, rows = re.match(r"\s*(\d{1,4}) *\n", self.source.text), pieces[0].rows
        if not header or pieces[1:] or self.rows is not None or rows[0].start <= header.end(1):
            return
        count = int(header[1])
        if 1 < count < len(rows) > len(rows[0].lights) and len(rows) % count == 0:
            advice = "part them with blank lines, or give --rows"
            raise self.source.refusal(
                header.start(1), f"this may announce {count} boards; {advice}"
            )

    def _check_titles(self, items: list[Item]) -> None:
        symbols = self._symbols | set("01" if self._symbols & set("012") else "")
        solid = [item for item in items if not (isinstance(item, Gap) and item.mark == RULE)]
        for ordered in (solid, solid[::-1]):
            widths: list[int] = []
            for item in ordered:
                if not isinstance(item, Gap):
                    widths = [len(item.lights)] if isinstance(item, Row) else []
                elif item.mark == BLANK:
                    widths = []
                elif widths or ordered is solid:
                    board_titles.check(self.source, item, symbols, widths)

    def _settled(self, pieces: list[Piece], gaps: list[Gap]) -> list[Piece]:
        """Whether pieces with no blank line between them are one board or several."""
        if len(pieces) == 1:
            return pieces
        whole = Piece([row for piece in pieces for row in piece.rows], False)
        heights = {len(piece.rows) for piece in pieces}
        widths = {len(piece.rows[0].lights) for piece in pieces}
        titles = [gap for gap in gaps if gap.mark == TITLE]
        if self.rows is not None:
            return [whole] if len(whole.rows) == self.rows and not titles else pieces
        if all(len(piece.rows) == len(piece.rows[0].lights) > 1 for piece in pieces):
            return pieces
        if not titles and (widths == {len(whole.rows)} or heights == {1}):
            return [whole]
        if len(titles) == len(pieces) - 1 and widths != {len(whole.rows) + len(titles)}:
            alike = len(heights) == 1 and widths != {len(whole.rows)}
            if alike or len(widths) > 1:
                return pieces
        if len(widths) == 1 or all(len(piece.rows) > 1 for piece in pieces):
            raise self.source.refusal(
                gaps[0].start if gaps else pieces[1].rows[0].start,
                "a new board may or may not start here; give --rows, or part boards with a blank "
                "line",
            )
        raise self._ragged(whole.rows)

    def _single_spaced(self, pieces: list[Piece]) -> list[Piece]:
        """One board, if blank lines have only set some of its rows apart."""
        rows = [row for piece in pieces for row in piece.rows]
        width = len(rows[0].lights)
        if len(pieces) == 1 or len(rows) != (self.rows or width) or self.cols not in (None, width):
            return pieces
        if any(piece.closed for piece in pieces) or all(piece.rows[1:] for piece in pieces):
            return pieces
        if any(len(row.lights) != width for row in rows):
            return pieces
        if _side(width) and self.cols is None and self.rows != width:
            raise self.source.refusal(
                rows[0].start, "these lines may be boards, or rows of one; give --rows and --cols"
            )
        self.notes[f"{len(rows)} lines with blank lines between them are read as one board"] = None
        return [Piece(rows, True)]

    def _shaped(self, piece: Piece) -> Iterator[Digits]:
        """The board that a piece is, or its boards if each of its lines is one."""
        rows, first = piece.rows, piece.rows[0]
        height, width = len(rows), len(first.lights)
        if any(len(row.lights) != width for row in rows):
            raise self._ragged(rows)
        for above, row in pairwise(rows):
            if row.indent != above.indent:
                raise self.source.refusal(
                    max(above, row, key=lambda each: each.indent).start - 1,
                    "this cell is empty; write 0 for a dark light",
                )
        if height == 1 and not (piece.closed and self.rows in (None, 1) and not self.cols):
            height, width = self._folded(first)
        elif self.rows and self.cols and width == self.rows * self.cols != self.cols:
            height, width = self.rows, self.cols
        for flag, given, actual in (("rows", self.rows, height), ("cols", self.cols, width)):
            if given not in (None, actual):
                message = f"this board is {height}×{width}, but --{flag} is {given}"
                raise self.source.refusal(first.start, message)
        if max(height, width) > LARGEST:
            message = f"this board is {height}×{width}, and the limit is {LARGEST}×{LARGEST}"
            raise self.source.refusal(first.start, message)
        if not piece.closed:
            self._check_holes(rows)
        yield from self._digits(rows).reshape(-1, height, width)

    def _check_holes(self, rows: list[Row]) -> None:
        """With only one symbol in the text, spaces or empty cells may be the dark lights."""
        if len(self._symbols) > 1 or self._symbols <= set("0.-"):
            return
        above = None
        for row in rows:
            before = self._outline[self._outline.rfind("\n", 0, row.start) + 1 : row.end]
            if before.count(row.lights[0]) != len(row.lights):
                return
            line = before.rstrip(board_lines.PUNCTUATION).replace(board_lines.FILLER, "")
            if above not in (None, line) and not self._symbols & set("12"):
                raise self.source.refusal(row.start, "a space is no light; write . for a dark one")
            if before.rstrip().endswith((",", ";")) and "\n" in self._outline.strip():
                self.notes["empty cells beside the board are not read as dark lights"] = None
            above = line

    def _folded(self, row: Row) -> tuple[int, int]:
        """The shape of a board that is written as one row."""
        count = len(row.lights)
        if self.rows or self.cols:
            height = self.rows or count // (self.cols or 1)
            width = self.cols or count // height
            if height * width == count:
                return height, width
            problem = "do not fit --rows and --cols"
        elif count == 1:
            return 1, 1
        elif side := _side(count):
            self.notes[f"a line of {count} lights is read as a {side}×{side} board"] = None
            return side, side
        else:
            problem = "could have several shapes; give --rows or --cols"
        raise self.source.refusal(row.start, f"{count} lights in one line {problem}")

    def _digits(self, rows: list[Row]) -> Digits:
        lights = "".join(row.lights for row in rows)
        used = frozenset(lights)
        meaning: dict[str, int] | None = board_symbols.THREE_COLOURS
        if self.states == 3:
            if others := used - board_symbols.THREE_COLOURS.keys():
                raise self._at_symbol(rows, others, "is not 0, 1 or 2, as --states 3 needs")
            if len(zeros := used - set("12")) > 1:
                raise self._at_symbol(rows, zeros - {"0"}, "is a stray symbol among the lights")
        elif "2" in used and (self._lit is None or len(used) > 2):
            raise self._at_symbol(rows, {"2"}, "is a third colour; give --states 3 if it is meant")
        elif len(used) > 2:
            pair = {"0", "1"} if used > {"0", "1"} else dict(Counter(lights).most_common(2))
            raise self._at_symbol(rows, used.difference(pair), "is a stray symbol among the lights")
        else:
            context = self._symbols if len(self._symbols) == 2 else used
            meaning = board_symbols.meaning(context, self._lit)
        if meaning is None:
            rarest = min(sorted(used), key=lights.count)
            raise self._at_symbol(rows, {rarest}, "may be lit or dark; name the lit one with --lit")
        return np.frombuffer(lights.translate(str.maketrans(meaning)).encode(), np.uint8).copy()

    def _at_symbol(self, rows: list[Row], symbols: frozenset[str] | set[str], says: str) -> Refused:
        found = (self._outline.find(symbol, rows[0].start, rows[-1].end) for symbol in symbols)
        offset = min(found)
        return self.source.refusal(offset, f"{self.source.word(offset)} {says}")

    def _ragged(self, rows: list[Row]) -> Refused:
        [(usual, _)] = Counter(len(row.lights) for row in rows).most_common(1)
        row = next(row for row in rows if len(row.lights) != usual)
        places = [at for at in range(row.start, row.end) if self._outline[at] in self._symbols]
        offset = places[usual] if len(places) > usual else places[-1] + 1
        return self.source.refusal(offset, f"this row has {len(places)} lights, not {usual}")


def _blocks(items: list[Item]) -> Iterator[tuple[list[Piece], list[Gap]]]:
    """What stands between blank lines: runs of rows, and the gaps that part those."""
    pieces: list[Piece] = []
    gaps: list[Gap] = []
    pending: list[Gap] = []
    running = False
    for item in [*items, Gap(BLANK, 0)]:
        closed = isinstance(item, Piece) and item.closed
        if closed or (isinstance(item, Gap) and item.mark == BLANK):
            if pieces:
                yield pieces, gaps
            pieces, gaps = [], []
        if isinstance(item, Gap):
            pending.append(item)
        elif isinstance(item, Piece) and closed:
            yield [item], []
        elif isinstance(item, Row) and running:
            pieces[-1].rows.append(item)
        else:
            if pieces and pending:
                gaps.append(min(pending, key=lambda gap: gap.mark != TITLE))
            pieces.append(item if isinstance(item, Piece) else Piece([item], False))
            pending = []
        running = isinstance(item, Row)


def _side(count: int) -> int | None:
    """The side of the square board that a line of so many lights is."""
    side = math.isqrt(count)
    return side if side >= 3 and side * side == count else None
