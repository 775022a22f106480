"""`lightsout prove` and its dashboard, green and red."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from vcd.reader import TokenKind, tokenize

from helpers import ROOT, assert_refused, edited_package, json_lines, lightsout
from lightsout.dashboard import site

PROVEN = [
    "checker.every_rule",
    *(f"handshake.{rule}" for rule in ["ready", "done", "deadline", "key_valid", "reset"]),
    *(f"answer.{name}" for name in ["key", "flag_is_sound", "flag_is_complete"]),
    *(f"answer.{lemma}" for lemma in ["timing", "gaps", "restart"]),
]


@pytest.fixture(scope="module")
def green(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    return folder / "build", lightsout("prove", "--json", cwd=folder)


def results(build):
    return json.loads((build / "dashboard/results.json").read_bytes())


def test_everything_is_proven_or_covered(green):
    build, done = green
    statuses = {line["name"]: line["status"] for line in json_lines(done)}
    assert (done.returncode, done.stderr) == (0, "")
    assert [statuses[name] for name in PROVEN] == ["proven"] * len(PROVEN)
    assert [s for name, s in statuses.items() if name.startswith("cover.")] == ["covered"] * 7
    assert results(build)["verdict"] == "proven"
    suite = ElementTree.parse(build / "dashboard/junit.xml").getroot()
    assert int(suite.get("tests")) - int(suite.get("skipped")) == len(statuses)


def test_the_page_is_complete_and_offline(green):
    folder = green[0] / "dashboard"
    page = (folder / "index.html").read_text()
    for link in set(re.findall(r'(?:href|src)="([^"#]+)', page)) - {"data:,"}:
        assert (folder / link).is_file(), link
    assert page.count("<img") == 7
    assert "not run" in page


@pytest.mark.parametrize(
    "damage, status",
    [
        (lambda text: text.replace('"fingerprint": "', '"fingerprint": "0'), "out of date"),
        (lambda text: text[:100], "not run"),
    ],
)
def test_a_stale_or_damaged_result_is_no_pass(green, tmp_path, damage, status):
    build = shutil.copytree(green[0], tmp_path / "build")
    stored = build / "results/answer.json"
    stored.write_text(damage(stored.read_text()))
    site.write(build)
    assert results(build)["verdict"] == "incomplete"
    assert {p["status"] for p in results(build)["proofs"] if p["name"][:7] == "answer."} == {status}


def test_the_tutorial_bug_turns_everything_red(tmp_path):
    tutorial = (ROOT / "docs/tutorial.md").read_text()
    old, new = re.search(r"```diff\n-(.*)\n\+(.*)\n", tutorial).groups()
    env = edited_package(tmp_path, "design/lights/core.py", old, new)
    done = lightsout("prove", "answer", cwd=tmp_path, env=env)
    assert done.returncode == 1
    assert re.search(
        r"proven +answer.key .*failed +answer.restart .*board ", done.stdout, re.DOTALL
    )
    with (tmp_path / re.search(r"Waveform: (.*)", done.stdout)[1]).open("rb") as waveform:
        names = {token.var.reference for token in tokenize(waveform) if token.kind is TokenKind.VAR}
    assert {"clk", "board_row", "key_row", "above"} <= names
    assert results(tmp_path / "build")["verdict"] == "failed"
    assert "Counterexample to" in (tmp_path / "build/dashboard/index.html").read_text()


def test_list_runs_nothing(tmp_path):
    names = {
        line["name"] for line in json_lines(lightsout("prove", "--list", "--json", cwd=tmp_path))
    }
    assert {*PROVEN, "verilog.key", "ice40.key"} <= names
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["nonsense"], ["--timeout", "0"], ["--timeout", "nan"]])
def test_bad_usage_is_refused(tmp_path, arguments):
    assert_refused(lightsout("prove", *arguments, cwd=tmp_path), arguments[-1])
