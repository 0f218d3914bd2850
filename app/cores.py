"""Shares a long job's cases with helpers on other cores: workers in a browser, or processes.

A case is pure, so it matters not who measures it. The job's own thread never waits for a helper:
it leaves the helpers' cases for last, and then measures any that have not come back.
"""

import pickle
from collections import deque
from collections.abc import Callable, Hashable
from importlib import import_module
from itertools import groupby

from sim.experiments import runner
from sim.work import complete

IN_HAND = 2  # cases for each helper, so that it has one to go on with while it waits for more


class Helpers:
    """`send(helper, task)` has that helper call `measure(task)`, starting it if need be. Its
    answers go to `receive`, in order. Only a job with more than `worth` seconds left is shared."""

    def __init__(self, count: int, send: Callable[[int, bytes], object], worth: float) -> None:
        self._hands = {helper: deque[str]() for helper in range(count)}
        self._last: dict[int, Hashable] = {}
        self._send, self._worth = send, worth

    def share(self, job: runner.Job) -> list[str]:
        """Fills the helpers' hands. Returns the keys in them, those least far along first."""
        is_long = job.seconds_left > self._worth
        for helper, hand in list(self._hands.items()):
            while (is_long or job.is_shared) and len(hand) < IN_HAND:
                if (case := self._choose(job, helper)) is None:
                    break
                hand.append(job.cases[case])
                self._last[helper] = case
                self._send(helper, pickle.dumps((job.experiment.__name__, case)))
        return self._away()[::-1]

    def receive(self, helper: int, answer: bytes) -> None:
        """An empty answer means that the helper has failed. It gets no more work."""
        if not answer:
            self._hands.pop(helper, None)
        elif hand := self._hands.get(helper):
            runner.CACHE.put(hand[0], bytes(answer))
            hand.popleft()

    def _away(self) -> list[str]:
        places = [each for hand in self._hands.values() for each in enumerate(hand)]
        return [key for _, key in sorted(places)]

    def _choose(self, job: runner.Job, helper: int) -> Hashable | None:
        """Neighbouring cases often share a training, so a helper goes on from its last case, or
        else begins in the middle of the longest stretch that nobody has."""
        cases, away, untouched = list(job.cases), set(self._away()), set(job.untouched)
        free = {case for case in untouched if job.cases[case] not in away}
        if len(free) < 2:  # the job itself needs one
            return None
        if (last := self._last.get(helper)) in cases[:-1] and (
            following := cases[cases.index(last) + 1]
        ) in free:
            return following
        stretches = [list(each) for is_free, each in groupby(cases, free.__contains__) if is_free]
        longest = max(stretches, key=len)
        return longest[len(longest) // 2]


def measure(task: bytes) -> bytes:
    """The measurement as the runner's cache holds it."""
    experiment, case = pickle.loads(bytes(task))  # in a browser it comes as a Uint8Array
    return pickle.dumps(complete(import_module(experiment).measure(case)))
