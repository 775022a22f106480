"""Draws traces as timing diagrams."""

from typing import Any

import yowasp_wavedrom

from lightsout.checker.pictures import row_text
from lightsout.checker.trace import INPUTS, OUTPUTS, Trace

_MATTERS_WITH = {"board_row": "valid", "solvable": "done", "key_row": "key_valid"}
_MOST_CYCLES = 40


def timing_diagram(trace: Trace) -> str:
    """An SVG of a trace's last cycles. A value that does not matter is hatched."""
    cycles = trace.cycles[-_MOST_CYCLES:]
    lanes: list[dict[str, Any]] = [{"name": "clk", "wave": "p" + "." * (len(cycles) - 1)}]
    for name in INPUTS + OUTPUTS:
        wave, labels, previous = "", [], ""
        for ports in cycles:
            in_reset = not ports["resetn"] and name in OUTPUTS
            if in_reset or not ports.get(_MATTERS_WITH.get(name, ""), 1):
                symbol = "x"
            elif name.endswith("_row"):
                symbol = "5" if name == "board_row" else "7"  # WaveDrom's blue and green
                labels.append(row_text(ports[name], trace.puzzle))
            else:
                symbol = str(ports[name])
            wave += "." if symbol == previous and symbol in "01x" else symbol
            previous = symbol
        lanes.append({"name": name, "wave": wave, "data": labels})
    head = {"tock": " ".join(map(str, range(len(trace.cycles))[-_MOST_CYCLES:]))}
    config = {"hscale": 1 + trace.puzzle.cols // 7}
    svg: str = yowasp_wavedrom.render({"signal": lanes, "head": head, "config": config})
    # Five digits fit in a cycle only in smaller type, and a dark page must not show through.
    style = "<style>text{font-size:9pt}svg{background:#fff}</style></svg>"
    return svg.removesuffix("</svg>") + style
