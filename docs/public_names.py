"""What is public. The API reference shows these names, and the tests check their docstrings."""

import inspect

import tsvista as tv


def modules(module=tv):
    """The package, and each module that it lists."""
    yield module
    for name in module.__all__:
        if inspect.ismodule(it := getattr(module, name)):
            yield from modules(it)


def names_in(module):
    """A module's functions and classes, by name."""
    listed = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    return {name: it for name, it in listed.items() if not inspect.ismodule(it)}


def members_of(it):
    """The methods and properties that tsvista wrote for a class's users, by name.

    ":meta private:" in a docstring marks one that is for the package alone, as a feature set's are.
    """
    if not inspect.isclass(it) or it in vars(tv.sets).values():
        return {}
    members = {}
    for name, member in inspect.getmembers(it):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        home = str(getattr(function, "__module__", ""))
        is_ours = inspect.isroutine(function) and home.startswith("tsvista.")
        if is_ours and name[0] != "_" and ":meta private:" not in (inspect.getdoc(member) or ""):
            members[name] = member
    return members
