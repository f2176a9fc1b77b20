"""The meaning of each measure of the profile."""

from collections.abc import Iterator
from itertools import product

from tsvista.features.meanings import QUARTERS, Meaning, Swap
from tsvista.features.profile.views import VIEWS

_VIEWS = {
    "value": "the means over {scale}",
    "diff": "the changes between means over {scale}",
    "lag": "the changes over {scale}",
    "bend": "the bends over {scale}",
    "swing": "the distances from the median",
    "sum": "the running sum",
}
_SIGHTS = {"1": "at most one", "2": "two", "3plus": "three or more"}
_SPANS = {
    "2": "2",
    **{f"{most // 2 + 1}to{most}": f"{most // 2 + 1} to {most}" for most in (4, 8, 16, 32, 64)},
    "65plus": "65 or more",
}
_COUNTS = {
    **{
        f"ahead_{ahead}_behind_{behind}": f"the share of points that see {_SIGHTS[ahead]} ahead "
        f"and {_SIGHTS[behind]} behind"
        for ahead, behind in product(_SIGHTS, _SIGHTS)
    },
    **{
        f"span_{name}": f"how often a line of sight spans {it} points"
        for name, it in _SPANS.items()
    },
    **{
        f"reach_quarter_{n}": f"how far points see in the {it} quarter"
        for n, it in QUARTERS.items()
    },
    "height_gap": "the mean difference in height along a line of sight",
    "long_slope": "how steep the longer lines of sight are",
    "degree_mixing": "how much points that see many see each other",
    "degree_memory": "how much points that see many follow each other",
    "hub_height": "how high the points that see many lie",
}
_LEVELS = {
    "level_mean": "the mean value",
    "level_median": "the median value",
    "level_min": "the least value",
    "level_max": "the greatest value",
    **{f"level_quarter_{n}": f"the mean value in the {it} quarter" for n, it in QUARTERS.items()},
}
_STEP = "the logarithm of the mean size of a change over {scale}"
_CROSS_VIEWS = {"value": "values", "diff": "changes over {scale}"}
_TURNS = {
    "up_up": "the peaks of the two channels' {}",
    "down_down": "the valleys of the two channels' {}",
    "up_down": "the peaks of the first channel's {} and the valleys of the second's",
    "down_up": "the valleys of the first channel's {} and the peaks of the second's",
}
_CROSS_COUNTS = {
    "mean_degree": "how many lines of sight a point has",
    "degree_spread": "how much the number of a point's lines of sight varies",
    "degree_2": "the share of points with two lines of sight",
    "degree_correlation": "how much simultaneous points agree in their number of lines of sight",
    "lead": "the imbalance between the lines of sight that begin in one channel and in the other",
    "log_span": "how long the lines of sight are",
    "rank_gap": "the mean difference in rank along a line of sight",
    "rank_gap_lead": "the imbalance in rank gaps between lines that begin in either channel",
}


def _of_channels() -> Iterator[tuple[str, Meaning]]:
    for (name, view), sign, count in product(VIEWS.items(), ("", "neg"), _COUNTS):
        words = "the values" if name == "value" else _VIEWS[name.rstrip("0123456789")]
        text = f"{_COUNTS[count]}, among the {'valleys' if sign else 'peaks'} of {words}"
        scale = None if name == "sum" else view.block * view.lag
        yield f"{sign}{name}_{count}", Meaning(text, scale, name, "profile")
    for name, text in _LEVELS.items():
        yield name, Meaning(text, None, "level", "profile")
    text = "the logarithm of the mean distance from the median"
    yield "amplitude_log_spread", Meaning(text, None, "amplitude", "profile")
    yield "amplitude_log_step", Meaning(_STEP, 1, "amplitude", "profile")
    for number, quarter in QUARTERS.items():
        text = f"{_STEP}, in the {quarter} quarter"
        yield f"amplitude_log_step_quarter_{number}", Meaning(text, 1, "amplitude", "profile")


def _of_pairs() -> Iterator[tuple[str, Meaning]]:
    for view, turn, count in product(_CROSS_VIEWS, _TURNS, _CROSS_COUNTS):
        text = f"{_CROSS_COUNTS[count]}, between {_TURNS[turn].format(_CROSS_VIEWS[view])}"
        swap: Swap = "negated" if count in ("lead", "rank_gap_lead") else "equal"
        mirror = f"cross{view}_{'_'.join(turn.split('_')[::-1])}_{count}"
        yield (
            f"cross{view}_{turn}_{count}",
            Meaning(text, 1, f"cross{view}", "profile", swap, mirror),
        )


MEANINGS = dict(_of_channels()) | dict(_of_pairs())
