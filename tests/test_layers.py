"""Imports run one way, and the specification knows nothing of the design."""

import re
import subprocess
import sys

import pytest

from helpers import ROOT

MAY_IMPORT = {
    "toolchain": {"toolchain"},
    "design": {"design"},
    "formal": {"formal", "toolchain"},
    "proofs": {"proofs", "formal", "design", "toolchain"},
}
SEE_THE_DESIGN = {"harness.py", "invariants.py"}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    for path in (ROOT / layer).rglob("*.py"):
        name = str(path.relative_to(ROOT))
        imported = re.findall(
            r"(?m)^\s*(?:from|import) lightsout(?:\.| import )(\w+)", path.read_text()
        )
        assert set(imported) <= MAY_IMPORT[layer] | (
            {"design"} if path.name in SEE_THE_DESIGN else set()
        ), name


@pytest.mark.parametrize(
    "module, unwanted",
    [
        ("lightsout.cli", "numpy"),
        ("lightsout.cli", "amaranth"),
        ("lightsout.design.lights.algebra", "amaranth"),
    ],
)
def test_slow_imports_wait(module, unwanted):
    code = f"import sys, {module}; sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
