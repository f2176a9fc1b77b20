"""Following a refusal's advice to the letter, as a user would."""

import ast
import re
import shlex

_TEXT = r"""'[^']*'|"[^"]*\""""
_OPTION = rf"\w+=(?:{_TEXT}|-?[\d.e+]*\d|[(\[].*?[)\]])"
_FLAG = rf"--[a-z-]+ (?:{_TEXT}|[^\s;]*[^\s,;])"


def ways_in(message):
    """Each way on that a message offers, as keyword arguments."""
    runs = re.findall(rf"{_OPTION}(?:, {_OPTION})*", message.partition("; ")[2] or message)
    calls = (ast.parse(f"f({run})", mode="eval").body for run in runs)
    return [{it.arg: ast.literal_eval(it.value) for it in call.keywords} for call in calls]


def followed(call, **options):
    """The result of taking the first advice of each refusal in turn, and the options it took."""
    for _ in range(5):
        try:
            return call(**options), options
        except ValueError as error:
            message = str(error)
        ways = ways_in(message)
        assert ways, f"no advice in: {message}"
        assert options | ways[0] != options, f"the advice changes nothing: {message}"
        options |= ways[0]
    raise AssertionError(f"the advice never ends: {options}")


def followed_flags(tsvista, *arguments):
    """The same for the command, with its flags pasted into a shell."""
    for _ in range(5):
        result = tsvista(*arguments)
        if result.status == 0:
            return result
        advice = re.search(rf"pass ({_FLAG}(?: {_FLAG})*)", result.err)
        assert advice, result.err
        arguments += tuple(shlex.split(advice[1]))
    raise AssertionError(f"the advice never ends: {arguments}")
