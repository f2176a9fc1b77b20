import pytest

from tsvista._runtime.files import refuse_overwriting, remove_drafts, written_whole


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")

    def fail():
        with written_whole(path) as draft:
            draft.write_text("half")
            raise OSError("the disk is full")

    with pytest.raises(OSError, match="full"):
        fail()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_only_an_outputs_own_drafts_are_removed(tmp_path):
    for name in (".draft-0123abcd.[a].csv", ".draft-0123abcd.a.csv"):
        (tmp_path / name).touch()
    remove_drafts(tmp_path / "[a].csv")
    assert [file.name for file in tmp_path.iterdir()] == [".draft-0123abcd.a.csv"]


def test_an_input_is_recognised_under_another_name(tmp_path):
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    with pytest.raises(ValueError, match="is an input"):
        refuse_overwriting(tmp_path / "link.csv", [tmp_path / "in.csv"])
