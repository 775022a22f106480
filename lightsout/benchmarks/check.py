"""How long `lightsout check` takes on the public designs, and whether it is right."""

import statistics
import tempfile
from pathlib import Path

from lightsout.benchmarks.table import Table, public_designs, timed

_VERDICTS = {0: "proven", 1: "failed", 2: "refused", 3: "undecided"}


def measure() -> Table:
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
        if not (expected := public_designs()):
            timed(["export", "-o", f"{folder}/core.v"])
            expected = {Path(folder, "core.v"): "proven"}
        runs = {path: timed(["check", str(path), "-o", "."]) for path in expected}
    rows: list[list[object]] = [
        [path.name, expected[path], _VERDICTS.get(run.code, "crashed"), run.seconds]
        for path, run in runs.items()
    ]
    right = sum(row[1] == row[2] for row in rows)
    median = round(statistics.median(run.seconds for run in runs.values()), 2)
    rows.append(["median", "", f"{right} of {len(runs)} right", median])
    method = "The whole process, with its report, one design at a time."
    return Table("The checker", method, ["design", "expected", "verdict", "seconds"], rows)
