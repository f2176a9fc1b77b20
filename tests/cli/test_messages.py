import pytest


@pytest.mark.parametrize("name", ["day=01.csv", "run=1.csv", "gain=1.5.csv", "day=01"])
def test_a_file_name_is_not_taken_for_an_option(name, tsvista, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = tsvista("features", name)
    assert (result.status, result.err) == (1, f"error: {name}: there is no such file or folder\n")
