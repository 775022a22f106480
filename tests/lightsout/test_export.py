from helpers import assert_refused, lightsout


def test_a_file_and_standard_output_get_the_same_text(tmp_path):
    assert lightsout("export", "-o", "my core.v", cwd=tmp_path).returncode == 0
    assert (tmp_path / "my core.v").read_text() == lightsout("export", cwd=tmp_path).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["my core.v"]


def test_a_place_that_cannot_be_written_is_refused(tmp_path):
    assert_refused(lightsout("export", "-o", "nowhere/core.v", cwd=tmp_path), "nowhere/core.v")
    assert_refused(lightsout("export", "-o", ".", cwd=tmp_path), "cannot write")
