"""The ports through which every core takes a puzzle and gives its answer."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Handshake(wiring.Signature):
    """A puzzle goes in a row at a time, and its key comes out the same way.

    Directions are the core's. Rows go top first, with the leftmost cell in the top bits.

    1. A row is taken from `board_row` in each cycle with `valid` and `ready` high.
    2. After the last row, `ready` is low until the answer is over.
    3. `done` is high for one cycle, in which `solvable` says whether there is a key.
    4. If there is, its rows are on `key_row` in the cycles that follow, with `key_valid` high.
       They cannot be held back.
    5. A reset abandons any puzzle or answer in progress.
    """

    def __init__(self, row_width: int) -> None:
        super().__init__(
            {
                "valid": In(1),  # `board_row` holds a row
                "board_row": In(row_width),  # a row of the puzzle
                "ready": Out(1),  # a row can be taken
                "done": Out(1),  # the answer is here
                "solvable": Out(1),  # with `done`: there is a key
                "key_valid": Out(1),  # `key_row` holds a row of the key
                "key_row": Out(row_width),  # a row of the key
            }
        )
