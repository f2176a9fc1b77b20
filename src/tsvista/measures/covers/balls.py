"""The nodes within some distance of one node."""

from tsvista._runtime.arrays import Array
from tsvista._runtime.kernels.compile import step


@step
def list_ball(
    start: Array, targets: Array, centre: int, size: int, seen: Array, ball: Array
) -> int:
    """Write them to `ball`, and return how many they are. `seen` is all false, before and after."""
    ball[0], seen[centre] = centre, True
    head, count = 0, 1
    for _ in range(size):
        level_end = count
        while head < level_end and count < len(ball):
            u = ball[head]
            head += 1
            for edge in range(start[u], start[u + 1]):
                v = targets[edge]
                if not seen[v]:
                    ball[count], seen[v] = v, True
                    count += 1
        if count == level_end:
            break
    for at in range(count):
        seen[ball[at]] = False
    return count
