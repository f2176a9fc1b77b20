import re
import shlex

import pytest
from typer.main import get_command

from tsvista._runtime.choices import MISSING
from tsvista.cli.app import build_app
from tsvista.cli.help import examples_in
from tsvista.graphs.options import WEIGHTS

COMMANDS = get_command(build_app()).commands


@pytest.fixture
def help_of(tsvista, monkeypatch):
    def shown(*command, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        run = tsvista(*command, "--help")
        assert run.status == 0
        return run.out

    return shown


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_shows_no_python_types_and_fits_80_columns(name, help_of):
    page = help_of(*name.split())
    assert not re.search(r"<\w|list\[|\{[A-Z]|\b(bool|int|float|str|None|True|False)\b", page)
    assert all(len(line) <= 80 or line.startswith("  tsvista ") for line in page.splitlines())


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_explained_and_no_word_is_cut(name, help_of):
    words = help_of(name).split()
    assert words == help_of(name, columns=52).split()
    for option in COMMANDS[name].params:
        assert option.help, option.name
        assert " ".join(option.help.split()) in " ".join(words)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_shows_examples_that_it_accepts(name, help_of):
    examples = examples_in(COMMANDS[name].help)
    assert examples, f'the docstring of {name} needs a paragraph "Example: tsvista {name} ..."'
    for example in examples:
        assert f"\n  {example}\n" in help_of(name)
        _, found, arguments = example.rpartition(f"tsvista {name}")  # it may end a pipe
        assert found
        COMMANDS[name].make_context(name, shlex.split(arguments))


def test_the_usage_names_what_is_needed_and_options_list_their_choices(help_of):
    page = " ".join(help_of("graph").split())
    assert page.startswith("Usage: tsvista graph FILE... -o FILE [OPTIONS] ")
    assert f"Choices: {', '.join(WEIGHTS)}." in page
    assert f"Choices: {', '.join(MISSING)}." in page
    assert "Default: mhvg." in page
    assert "--matrix Draw" in page
    assert all(f"\n  {name} " in help_of() for name in COMMANDS)
