"""Fixed clues stay as they are, as a monitor on the ports of the Sudoku game.

All that the mouse and the keyboard do reaches the game through those ports, and so does the core.
Nothing is assumed about any of them.
"""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal

from lightsout.formal.monitor import Monitor, past

RULES = {
    "fixed": "In play, nothing that the player or the core does changes, removes or adds a clue.",
    "play_lasts": "Play ends only by the button that unfixes the clues.",
}
COVERS = {
    "typed_over": "In play, another digit is typed on a clue.",
    "erased": "In play, a clue is right-clicked.",
    "cleared": "In play, Clear empties the cells around a clue.",
    "finished": "In play, the core fills the cells around a clue.",
    "unfixed": "Play ends, and then a clue is changed.",
}


class ClueMonitor(Monitor):
    """`clue` is the author that marks a cell as one, and `unfix` the button that ends play."""

    def __init__(self, game: Any, clue: Any, unfix: Any) -> None:
        self.game, self.clue, self.unfix = game, clue, unfix
        super().__init__(RULES)
        self.covered = {name: Signal(name=f"covers_{name}") for name in COVERS}

    def elaborate(self, platform: object) -> Module:
        m, game = Module(), self.game
        clues = Signal(81 * 5)  # a flag and a digit for each cell
        m.d.comb += clues.eq(
            Cat(Mux(cell.author == self.clue, Cat(1, cell.digit), 0) for cell in game.cells)
        )
        was_playing, changed = past(m, game.playing), clues != past(m, clues)

        was_unfixed = past(m, game.button == self.unfix)
        with m.If(was_playing):
            self.rule(m, "fixed", ~changed)
            self.rule(m, "play_lasts", game.playing | was_unfixed)

        # The covers are about the top left cell, and the one beside it.
        first, second = game.cells[0], game.cells[1]
        guarded = game.playing & (first.author == self.clue)
        other_digit = game.key.typed & (game.key.digit != first.digit)
        happens = {
            "typed_over": guarded & other_digit & (game.selected.as_value() == 0),
            "erased": guarded & game.erase & (game.pointed.as_value() == 0),
            "cleared": guarded & past(m, second.digit != 0) & (second.digit == 0),
            "finished": guarded & past(m, game.core.key_valid) & (second.digit != 0),
            "unfixed": past(m, past(m, guarded)) & changed,
        }
        m.d.comb += [self.covered[name].eq(event) for name, event in happens.items()]
        return m
