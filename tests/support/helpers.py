"""What several test files need."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lightsout.toolchain import process

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
DATA = (ROOT / os.environ.get("LIGHTSOUT_DATA", "../shared")).resolve()


def needs(program):
    """The path of a program that is not installed with the project."""
    if path := shutil.which(program, path=process.search_path()):
        return path
    if os.environ.get("LIGHTSOUT_REQUIRE_TOOLS"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")


def public(name):
    """A file or folder of public data."""
    if not (DATA / name).exists():
        pytest.skip(f"no public data at {DATA / name}; set LIGHTSOUT_DATA")
    return DATA / name


def lightsout(*arguments, cwd, stdin="", env=None):
    """Run the command as a user would. It must never show a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "lightsout", *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_refused(done, *words):
    assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
    for word in words:
        assert word in done.stderr


def replaced(text, old, new):
    assert text.count(old) == 1, f"{old!r} must stand exactly once in the text"
    return text.replace(old, new)


def edited(file, old, new):
    """The names that a source file defines, with one change to it."""
    namespace = {"__name__": "edited"}
    exec(replaced((ROOT / file).read_text(), old, new), namespace)
    return namespace


def mostly_slow(faults, *quick):
    """Each fault takes a search from power-up, so `make test` has only some of them."""
    return [pytest.param(*f, marks=() if f[0] in quick else pytest.mark.slow) for f in faults]


def edited_core(old, new):
    return edited("design/lights/core.py", old, new)["LightsOut"]


def without(folder, module):
    """An environment in which a module is not installed."""
    (folder / "hidden").mkdir()
    (folder / "hidden/sitecustomize.py").write_text(f"import sys; sys.modules[{module!r}] = None")
    return {"PYTHONPATH": str(folder / "hidden")}


def edited_package(folder, file, old, new):
    """Lay out a copy of the package with one change. Commands run in `folder` will use it."""
    shutil.copytree(ROOT / "lightsout", folder / "lightsout")
    path = folder / "lightsout" / file
    path.write_text(replaced(path.read_text(), old, new))
    return {"PYTHONPATH": str(folder)}
