"""`--help` for people: values go by plain names, and lines break only between words.

Typer's own page shows Python's types. A command's docstring is its text; there, each line of a
paragraph that starts with "Example:" is a command line, which is shown unbroken.
"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from typer.core import TyperCommand, TyperGroup

_INDENT = 25
_VALUE_NAMES = {int: "N", float: "NUMBER", Path: "FILE"}
_EXAMPLE = re.compile(r"Examples?:\s*")


class Command(TyperCommand):
    """A subcommand: what it does, its examples, and then its options, panel by panel."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        assert self.callback is not None
        hints = inspect.signature(self.callback).parameters
        panels: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        needed = []
        for it in self.get_params(ctx):
            entry = _entry(it, hints[it.name].annotation if it.name in hints else bool)
            usual = f"{it.param_type_name.title()}s"
            panels.setdefault(getattr(it, "rich_help_panel", None) or usual, []).append(entry)
            needed += [re.sub(r", --[\w-]+", "", entry[0])] * it.required
        _write(formatter, [ctx.command_path, *needed, "[OPTIONS]"], self.help, panels)


class Commands(TyperGroup):
    """The list of subcommands."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        panels = {
            "Commands": [(name, _paragraphs(it.help)[0]) for name, it in self.commands.items()],
            "Options": [_entry(it, bool) for it in self.get_params(ctx)],
        }
        _write(formatter, [ctx.command_path, "COMMAND", "[OPTIONS]"], self.help, panels)


def examples_in(text: str | None) -> list[str]:
    """The command lines that a docstring gives as examples."""
    examples = (_EXAMPLE.sub("", it) for it in _paragraphs(text) if _EXAMPLE.match(it))
    return [line.strip() for paragraph in examples for line in paragraph.splitlines()]


def _paragraphs(text: str | None) -> list[str]:
    return inspect.cleandoc(text or "").split("\n\n")


def _entry(parameter: Any, hint: Any) -> tuple[str, str]:
    """How a parameter is typed, and what is said of it."""
    kinds, text = list(_value_types(hint)), parameter.help or ""
    choices = [it.value for kind in kinds if issubclass(kind, Enum) for it in kind]
    if not set(choices) <= set(re.findall(r"[\w-]+", text)):
        text += f" Choices: {', '.join(choices)}."
    default = getattr(parameter.default, "value", parameter.default)
    if parameter.show_default and default is not None and default is not False:
        text += f" Default: {default}."
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper() + "..." * (parameter.nargs < 0), text
    flags = ", ".join(sorted(parameter.opts, key=len) + parameter.secondary_opts)
    value = parameter.metavar or " ".join(_VALUE_NAMES.get(kind, "NAME") for kind in kinds)
    return flags if parameter.is_flag else f"{flags} {value}", text


def _value_types(hint: Any) -> Iterator[type]:
    """The type of each value that follows a flag, out of unions, lists and tuples."""
    parts = get_args(hint)
    for part in parts[:1] if get_origin(hint) is Annotated else parts:
        yield from _value_types(part)
    if not parts and hint is not type(None):
        yield hint


def _write(
    formatter: Any, usage: list[str], text: str | None, panels: dict[str, list[tuple[str, str]]]
) -> None:
    def wrapped(words: str, indent: int = 0) -> list[str]:
        width = formatter.width - indent
        return textwrap.wrap(words, width, break_on_hyphens=False, break_long_words=False)

    lines = [" ".join(["Usage:", *usage])]
    for paragraph in _paragraphs(text):
        lines += [] if _EXAMPLE.match(paragraph) else ["", *wrapped(paragraph)]
    if examples := examples_in(text):
        lines += ["", f"Example{'s' * (len(examples) > 1)}:", *(f"  {it}" for it in examples)]
    for title, entries in panels.items():
        lines += ["", f"{title}:"] * bool(entries)
        for name, meaning in entries:
            said = [" " * _INDENT + line for line in wrapped(meaning.strip(), _INDENT)]
            fits = said and len(name) + 4 <= _INDENT
            lines += [f"  {name}" + (said.pop(0)[len(name) + 2 :] if fits else ""), *said]
    formatter.write("\n".join(lines) + "\n")
