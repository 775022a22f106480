from helpers import assert_refused, lightsout


def test_a_file_and_standard_output_get_the_same_text(tmp_path):
    assert lightsout("export", "-o", "my core.v", cwd=tmp_path).returncode == 0
    assert (tmp_path / "my core.v").read_text() == lightsout("export", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["my core.v"]


def test_a_place_that_cannot_be_written_is_refused(tmp_path):
    assert_refused(lightsout("export", "-o", "nowhere/core.v", cwd=tmp_path), "nowhere/core.v")
    assert_refused(lightsout("export", "-o", ".", cwd=tmp_path), "cannot write")


def test_the_file_that_is_written_is_proven_and_passes_the_checker(tmp_path):
    shape = ["--rows", 3, "--cols", 4, "--states", 3, "--fewest"]
    done = lightsout("export", "--prove", "-o", "core.v", *shape, cwd=tmp_path)
    assert (done.returncode, done.stderr.split()[0]) == (0, "proven")
    assert lightsout("check", "core.v", "-o", "out", *shape, cwd=tmp_path).returncode == 0


def test_a_proof_that_runs_out_of_time_is_undecided(tmp_path):
    done = lightsout("export", "--prove", "--timeout", 0.05, cwd=tmp_path)
    assert (done.returncode, done.stderr.split()[0]) == (3, "undecided")


def test_too_many_keys_are_refused(tmp_path):
    done = lightsout("export", "--rows", 9, "--cols", 9, "--fewest", "-o", "core.v", cwd=tmp_path)
    assert_refused(done, "256 keys")
    assert not list(tmp_path.iterdir())
