"""Saying what each column of a table was taken for."""

from tsvista._runtime.wording import counted, listed
from tsvista.series.tables.recordings import Recordings

_MOST_NAMED = 8


def summary(recordings: Recordings) -> list[str]:
    """The parts of one line on the table."""
    table, roles, names = recordings.table, recordings.roles, recordings.names

    def named(position: int) -> str:
        return "column " * (not table.names[position]) + table.title(position)

    size = [counted(table.length, "row")]
    size += [] if roles.cases is None else [counted(len(roles.cases.names), "case")]
    parts = [", ".join([*size, f"{counted(len(names), 'channel')} ({listed(names)})"])]
    if roles.axis is None:
        parts.append("time from row order")
    else:
        how = "".join(f" ({level.note})" for level in roles.axis.levels if level.note)
        parts.append(f"time from {' + '.join(map(named, roles.axis.positions))}{how}")
    if roles.label is not None:
        parts.append(f"label from {table.title(roles.label)}")
    unused = [
        at
        for at in roles.left_out
        if table.names[at] or table.columns[at].null_count < table.length
    ]
    if unused:
        more = ", ..." * (len(unused) > _MOST_NAMED)
        parts.append(f"left out {', '.join(map(named, unused[:_MOST_NAMED]))}{more}")
    return parts + recordings.notes


def explained(recordings: Recordings) -> list[tuple[str, str, str, str]]:
    """Each column's number, name and role, and the reason for that."""
    table, roles, options = recordings.table, recordings.roles, recordings.options
    asked = "an option says so"
    found = {at: ("left out", why) for at, why in roles.left_out.items()}
    why = asked if options.columns else "it holds numbers, and is no clock, counter or label"
    found |= dict.fromkeys(roles.channels, ("channel", why))
    found |= {
        at: ("time", roles.clocks[at].why) for at in (roles.axis.positions if roles.axis else ())
    }
    found |= dict.fromkeys(roles.ids, ("case", asked))
    if roles.channel is not None:
        found[roles.channel] = ("channel names", asked)
    if roles.label is not None:
        found[roles.label] = (
            "label",
            asked if options.label else "it is so named, and never changes",
        )
    return [
        (str(at + 1), name, *found.get(at, ("left out", asked)))
        for at, name in enumerate(table.names)
    ]
