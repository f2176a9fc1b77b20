"""Messages for the person at the terminal. The library's options are spelled as flags here."""

import ast
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from subprocess import list2cmdline
from typing import Any

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ONE = rf"{_TEXT}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?|None|True|False"
_VALUE = rf"{_ONE}|[(\[](?:{_ONE})(?:, (?:{_ONE}))*[)\]]"
_OPTION = rf"([a-z_]+)=(?:({_VALUE})|(?=[\s,;?)]|$))"
# Quoted text is the user's own, and is matched only to be passed over.
_OPTIONS = re.compile(rf"(?<!\w)(?:{_TEXT})|(?<![^\s(]){_OPTION}(?:, {_OPTION})*(?![\w/]|\.\w)")
_FLAGS = {"feature_set": "set", "rng": "seed", "n_jobs": "jobs", "n_bins": "bins"}
_FLAGS |= {"data_range": "range", "time_delay": "delay", "n_clusters": "clusters"}


def say(message: str) -> None:
    """Print one line on standard error."""
    print(shown(as_flags(" ".join(message.splitlines()))), file=sys.stderr)


def print_table(rows: Iterable[Sequence[str]]) -> None:
    """Print cells in columns."""
    cells = [list(map(shown, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  " + "  ".join(it.ljust(n) for it, n in zip(row, widths, strict=True)).rstrip())
    print()


def shown(text: str) -> str:
    """Control characters in users' text are shown, not obeyed."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def as_flags(message: str) -> str:
    """Spell options so that they can be pasted into a shell.

    >>> as_flags("pass id='my unit', time=[1, 2] for 'a=1', or lines=(3, None), or name a header=")
    "pass --id 'my unit' --time 1,2 for 'a=1', or --lines 3:, or name a --header"
    """

    def spelled(run: re.Match[str]) -> str:
        if run[1] is None:
            return run[0]
        return " ".join(_flag(name, value) for name, value in re.findall(_OPTION, run[0]))

    return _OPTIONS.sub(spelled, message)


def _flag(name: str, written: str) -> str:
    flag = "--" + _FLAGS.get(name, name).replace("_", "-")
    value: Any = ast.literal_eval(written) if written else True
    if isinstance(value, bool):
        return flag if value else f"--no-{flag[2:]}"
    if name == "data_range":
        return " ".join([flag, *map(str, value)])
    if name == "lines":
        value = ":".join(str(line or "") for line in value)
    elif isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    text = "none" if value is None else str(value)
    return f"{flag} {list2cmdline([text]) if sys.platform == 'win32' else shlex.quote(text)}"
