"""Options that several commands share, declared once as the fields of a dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

import typer


def option(
    panel: str | None,
    help_text: str,
    *names: str,
    metavar: str | None = None,
    show_default: bool = True,
) -> Any:
    """An option that `--help` lists in this panel. Its choices and default are added there."""
    return typer.Option(
        *names, help=help_text, metavar=metavar, rich_help_panel=panel, show_default=show_default
    )


def with_groups_spread(command: Callable[..., Any]) -> Callable[..., Any]:
    """Show Typer each dataclass parameter as its fields, and hand the command the dataclass."""
    groups: dict[str, Any] = {}
    spread: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        group: Any = parameter.annotation
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = group
            spread += inspect.signature(group).parameters.values()
        else:
            spread.append(parameter)

    @functools.wraps(command)
    def gathered(**options: Any) -> Any:
        built = {
            name: group(
                **{field.name: options.pop(field.name) for field in dataclasses.fields(group)}
            )
            for name, group in groups.items()
        }
        return command(**options, **built)

    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in spread]
    gathered.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gathered
