import threading
from functools import partial

import pytest

from tsvista._runtime.threads import map_in_order, n_sharing, share_out


def in_pool(function, n_jobs):
    [result] = map_in_order(lambda _: function(), [None], n_jobs)
    return result


def test_outside_a_pool_one_thread_makes_every_call():
    assert share_out([threading.get_ident] * 3) == [threading.get_ident()] * 3
    assert n_sharing() == 1


def test_idle_threads_of_the_pool_help():
    meeting = threading.Barrier(3, timeout=30)  # it opens only if all three calls run at once
    assert sorted(in_pool(lambda: share_out([meeting.wait] * 3), 3)) == [0, 1, 2]


def test_busy_threads_never_wait_for_each_other():
    def tree(depth):
        return [depth, *share_out([partial(tree, depth - 1)] * 3)] if depth else []

    assert list(map_in_order(tree, [4] * 9, 2)) == [tree(4)] * 9


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    meeting = threading.Barrier(2, timeout=30)

    def call(number):
        meeting.wait()
        return 1 / (number - failing)

    with pytest.raises(ZeroDivisionError):
        in_pool(lambda: share_out([partial(call, 0), partial(call, 1)]), 2)
