"""From what a user names as `feature_set` to the sets themselves."""

import ast
import re
from contextlib import suppress
from dataclasses import asdict, fields, replace
from importlib import import_module
from typing import Any

from tsvista._runtime.checks import check_choice
from tsvista._runtime.signatures import unknown_option
from tsvista.features.meanings import Meaning
from tsvista.features.options import FEATURE_SETS, SET_OPTIONS, FeatureOptions
from tsvista.features.sets.base import FeatureSet


def chosen_sets(options: FeatureOptions) -> tuple[FeatureSet, ...]:
    """The sets, each with the common options that are meant for it."""
    given = options.feature_set
    listed = given if isinstance(given, list | tuple) else [given]
    sets = [found for it in listed for found in _sets_of(it)]
    if not sets:
        raise ValueError("feature_set= names no set")
    for name in SET_OPTIONS:
        value, default = getattr(options, name), getattr(FeatureOptions, name)
        if value != default:
            if not any(name in _option_names(it) for it in sets):
                owners = [it for it in FEATURE_SETS if name in _option_names(class_of(it))]
                raise ValueError(f"{name}= is an option of the feature sets {', '.join(owners)}")
            is_open = [name in _option_names(it) and getattr(it, name) == default for it in sets]
            sets = [
                replace(it, **{name: value}) if on else it
                for it, on in zip(sets, is_open, strict=True)
            ]
    return tuple(dict.fromkeys(it.after(options.transform) for it in sets))


def class_of(name: str) -> Any:
    """The class of the set with this name."""
    check_choice("feature_set", name, FEATURE_SETS)
    return getattr(import_module(f"{__package__}.{FEATURE_SETS[name]}"), name.capitalize())


def recipe_of(feature_set: FeatureSet) -> dict[str, Any]:
    """A set in the types of JSON. A user's function cannot be kept, but its measures can."""
    if hasattr(feature_set, "function"):
        measures = feature_set.channel_measures() | feature_set.pair_measures()
        return {
            "name": feature_set.name,
            "measures": {name: it._replace(variant="") for name, it in measures.items()},
        }
    return {"name": feature_set.name, "options": asdict(feature_set)}


def measures_in(recipe: dict[str, Any]) -> tuple[str, dict[str, Meaning]]:
    """The name and the measures of the set with this recipe."""
    if "measures" in recipe:
        return recipe["name"], {name: Meaning(*it) for name, it in recipe["measures"].items()}
    feature_set = class_of(recipe["name"])(**recipe["options"])
    return recipe["name"], feature_set.channel_measures() | feature_set.pair_measures()


def _option_names(feature_set: Any) -> list[str]:
    return [field.name for field in fields(feature_set)]


def _sets_of(given: Any) -> list[FeatureSet]:
    if isinstance(given, str):  # such as "mhvg,rqa:dimension=3,time_delay=2"
        return [_from_text(text) for text in re.split(r",(?!\s*\w+\s*=)", given)]
    if isinstance(given, FeatureSet):
        return [given]
    if isinstance(given, type) and issubclass(given, FeatureSet):
        return [given()]
    if not callable(given):
        raise ValueError(f"a feature set is a name, a set or a function, not {given!r:.60}")
    from tsvista.features.sets.functions import set_of

    return [set_of(given)]


def _from_text(text: str) -> FeatureSet:
    name, *settings = map(str.strip, re.split("[:,]", text))
    kind, options = class_of(name), {}
    for option, _, value in (setting.partition("=") for setting in settings):
        if (option := option.strip().replace("-", "_")) not in _option_names(kind):
            raise unknown_option(option, _option_names(kind), f"the set {name}")
        options[option] = _value_of(value.strip())
    return kind(**options)


def _value_of(text: str) -> Any:
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(text.capitalize())
    return text
