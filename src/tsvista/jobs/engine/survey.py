"""Learning from a sample of a job's files what most of them hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import wait

from tsvista._runtime.threads import Workers
from tsvista.io.options import ReadOptions
from tsvista.jobs.engine.dispatch import result_or_death
from tsvista.jobs.engine.held_files import Reading
from tsvista.jobs.engine.inputs import Input, code_version
from tsvista.jobs.engine.tasks import Fault, Glimpse, look_at
from tsvista.series.collection import UNNAMED, is_named_for_case

_SAMPLES = (3, 15)
"""The larger is looked at only if the smaller disagrees."""


def survey(
    files: Sequence[Input], reading: ReadOptions, clean: bool, workers: Workers
) -> Glimpse | dict[str, Fault]:
    """What is usual among the files, or why none of them can be read."""
    seen: dict[int, Glimpse | Fault] = {}
    for size in (*_SAMPLES, len(files)):
        places = {round(at * (len(files) - 1) / max(size - 1, 1)) for at in range(size)}
        for at in sorted(places - seen.keys()):
            future = workers.executor.submit(
                look_at, Reading(files[at], reading, clean), code_version()
            )
            while not future.done():
                wait([future], timeout=0.2)
            seen[at] = result_or_death(future)
        found = [it for _, it in sorted(seen.items()) if isinstance(it, Glimpse)]
        agree = len(found) == len(seen) and len({(it.channels, it.length) for it in found}) == 1
        if agree or (found and size != _SAMPLES[0]):
            return usual(found)[0]
    return {files[at].key: it for at, it in seen.items() if isinstance(it, Fault)}


def usual(glimpses: Iterable[Glimpse]) -> tuple[Glimpse, int]:
    """The first of those with the commonest channels, at their middle length; and their count."""
    alike: dict[frozenset[str], list[Glimpse]] = defaultdict(list)
    for it in glimpses:
        alike[
            frozenset(UNNAMED if is_named_for_case(it.channels, it.case) else it.channels)
        ].append(it)
    most = max(alike.values(), key=lambda some: (len(some), sum(it.length for it in some)))
    names_differ = len({frozenset(it.channels) for it in most}) > 1
    return most[0]._replace(
        channels=UNNAMED if names_differ else most[0].channels,
        length=sorted(it.length for it in most)[len(most) // 2],
    ), len(most)
