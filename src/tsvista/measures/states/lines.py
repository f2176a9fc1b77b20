"""The lines of a recurrence matrix, counted in one walk down its rows, 64 cells to a word.

A *link* is a recurrent cell whose predecessor on a line is recurrent too, so a line of l cells is
a run of l − 1 links. Bit operations on two rows give the links, and their changes from row to row
are where lines begin and end. Only those are visited; lone cells, the commonest, are just counted.

Of a symmetric matrix only the upper triangle is walked. Column i meets the main diagonal in row i,
and from there on it is the mirror image of that row, so its lines are followed round the corner.
"""

import numpy as np

from tsvista._runtime.arrays import Array, Floats, Ints, frozen
from tsvista._runtime.kernels.compile import kernel, step
from tsvista._runtime.kernels.integers import as_index, count_bits, lowest_bit, signed
from tsvista._runtime.threads import run_stoppable
from tsvista.series.states.distances import WORD, Space, key_limit
from tsvista.series.states.matrices import (
    Matrices,
    Shape,
    first_word,
    keep_recurrent,
    open_row,
    word_count,
)

MEASURES = (
    "recurrence_rate",
    "determinism",
    "mean_diagonal",
    "longest_diagonal",
    "diagonal_entropy",
    "laminarity",
    "trapping_time",
    "longest_vertical",
    "vertical_entropy",
)
_DIAGONAL, _VERTICAL = signed(0), signed(1)  # for each plain integer, a step would compile again


def line_measures(
    matrices: Matrices, radii: Floats, theiler: int, min_diagonal: int, min_vertical: int
) -> Floats:
    """A row of `MEASURES` for each row of `radii`, which is (joint matrices, their factors)."""
    xs, ys, space, shape, _ = matrices
    cap = max(shape.n_rows, shape.n_columns) + 1  # keeps any whole number within 64 bits
    shortest = min(min_diagonal, cap), min(min_vertical, cap)
    table = np.empty((len(radii), len(MEASURES)))
    arguments = (xs, ys, space, shape, frozen(radii), min(theiler, cap), shortest, table)
    run_stoppable(_measure, *arguments, brief=matrices.are_brief)
    return table


@kernel
def _measure(
    xs: Floats,
    ys: Floats,
    space: Space,
    shape: Shape,
    radii: Floats,
    theiler: int,
    shortest: tuple[int, int],
    table: Floats,
    stop: Array,
) -> None:
    n_rows, n_factors, mirrors = shape.n_rows, radii.shape[1], shape.is_symmetric
    row, limits = np.empty(word_count(shape), np.int64), np.empty(n_factors)
    above, links = np.empty((2, len(row)), np.int64), np.empty((2, len(row)), np.int64)
    since = np.empty((2, n_rows + WORD * len(row)), np.int64)
    lengths = np.empty((2, n_rows + WORD), np.int64)
    for at in range(len(radii)):
        for factor in range(n_factors):
            limits[factor] = key_limit(radii[at, factor], space)
        for kind in range(2):
            for word in range(len(row)):
                above[kind, word] = links[kind, word] = 0
            for length in range(n_rows + 1):
                lengths[kind, length] = 0
        n_recurrent = n_apart = 0
        for i in range(n_rows + 1):  # a last, empty row ends every line
            if stop[0]:
                return
            first = first_word(i, shape)
            if i < n_rows:
                open_row(row, i, shape)
                for factor in range(n_factors):
                    own = at * n_factors + factor
                    keep_recurrent(row, xs[own], i, ys[own], space, shape, limits[factor])
                row[first] |= signed(mirrors) << i % WORD
            else:
                _clear(row, WORD * first, WORD * len(row))
            n_recurrent += _follow(row, i, first, _VERTICAL, above, links, since, lengths)
            if mirrors and i < n_rows:
                _turn_corner(row, i, links[_VERTICAL], since[_VERTICAL], lengths[_VERTICAL])
            _clear(row, i + 1 - max(theiler, mirrors), i + max(theiler, mirrors))
            n_apart += _follow(row, i, first, _DIAGONAL, above, links, since, lengths)
        if mirrors:
            n_recurrent, n_apart = 2 * n_recurrent - n_rows, 2 * n_apart
            for length in range(n_rows + 1):
                lengths[_DIAGONAL, length] *= 2
            if theiler == 0:
                lengths[_DIAGONAL, n_rows] += 1
                n_apart += n_rows
        table[at, 0] = n_recurrent / (n_rows * shape.n_columns)
        for kind in range(2):
            n_cells = n_recurrent if kind == _VERTICAL else n_apart
            _summarise(
                lengths[kind, : n_rows + 1], n_cells, shortest[kind], table[at, 1 + 4 * kind :]
            )


@step
def _follow(
    row: Ints, i: int, first: int, kind: int, above: Ints, links: Ints, since: Ints, lengths: Ints
) -> int:
    """Take the lines of one kind on to row i, and return the number of its recurrent cells."""
    slant = 1 - kind
    origin = slant * (lengths.shape[1] - WORD - i)  # a line keeps its place in `since`
    n_cells = cell_carry = link_carry = 0
    for word in range(first, len(row)):
        w = as_index(word)
        cells, old_cells, old_links = row[w], above[kind, w], links[kind, w]
        new_links = cells & (old_cells << slant | cell_carry)
        changes = new_links ^ (old_links << slant | link_carry)
        cell_carry, link_carry = old_cells >> 63 & slant, old_links >> 63 & slant
        above[kind, w], links[kind, w] = cells, new_links
        n_cells += count_bits(cells)
        while changes:
            bit = lowest_bit(changes)
            _note(since[kind], origin + word * WORD + bit, i, new_links >> bit & 1, lengths[kind])
            changes &= changes - 1
    return n_cells


@step
def _turn_corner(row: Ints, i: int, links: Ints, since: Ints, lengths: Ints) -> None:
    """Follow column i on along row i, starting with the link that it has at the diagonal."""
    first, corner = i // WORD, signed(1) << i % WORD
    arriving = links[first] & corner
    links[first] ^= arriving
    cell_carry = link_carry = 0
    for word in range(first, len(row)):
        cells = row[as_index(word)]
        new_links = cells & (cells << 1 | cell_carry) | arriving
        changes = new_links ^ (new_links << 1 | link_carry) ^ arriving
        cell_carry, link_carry, arriving = cells >> 63 & 1, new_links >> 63 & 1, 0
        while changes:
            bit = lowest_bit(changes)
            _note(since, i, word * WORD + bit, new_links >> bit & 1, lengths)
            changes &= changes - 1


@step
def _note(since: Ints, track: int, now: int, begins: int, lengths: Ints) -> None:
    """Count a line that ends. One that begins is counted at length 0, which spares a branch."""
    lengths[as_index(now + 1 - since[as_index(track)] & begins - 1)] += 1
    since[as_index(track)] = now


@step
def _clear(row: Ints, start: int, end: int) -> None:
    start, end = max(start, 0), min(end, WORD * len(row))
    while start < end:
        width = min(end - start, WORD - start % WORD)
        row[start // WORD] &= ~(~(signed(-2) << width - 1) << start % WORD)
        start += width


@step
def _summarise(lengths: Ints, n_cells: int, shortest: int, measures: Floats) -> None:
    """The share of cells on lines, and the lines' mean length, greatest length and entropy."""
    lone, longest = n_cells, min(n_cells, 1)
    for length in range(2, len(lengths)):
        lone -= length * lengths[length]
        longest = length if lengths[length] else longest
    lengths[1] = lone
    n_lines = on_lines = 0
    for length in range(shortest, longest + 1):
        n_lines, on_lines = n_lines + lengths[length], on_lines + length * lengths[length]
    entropy = 0.0
    for length in range(shortest, longest + 1):
        if lengths[length]:
            entropy += lengths[length] / n_lines * np.log(n_lines / lengths[length])
    measures[0], measures[1] = on_lines / max(n_cells, 1), on_lines / max(n_lines, 1)
    measures[2], measures[3] = longest, entropy
