"""Messages for the person at the terminal."""

import sys


def say(message: str) -> None:
    """Print one line on standard error. Control characters in users' text are shown, not obeyed."""
    line = " ".join(message.splitlines())
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)
