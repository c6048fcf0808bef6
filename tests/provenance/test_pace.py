"""The index's share of a worker, by a clock that the test moves."""

import asyncio

import pytest

from monotrunk.provenance.index import pace


class Worker:
    def __init__(self, monkeypatch, load):
        self.load = load
        self.now = self.used = 0.0
        monkeypatch.setattr(pace, "monotonic", lambda: self.now)
        monkeypatch.setattr(pace, "process_time", lambda: self.used)
        monkeypatch.setattr(pace, "sleep", self.sleep)
        self.pace = pace.Pace()

    async def sleep(self, seconds):
        self.now += seconds
        self.used += seconds * self.load

    def share(self, seconds, step_seconds=0.1):
        started, steps = self.now, []

        async def step():
            steps.append(step_seconds)
            self.now += step_seconds

        async def work():
            while self.now < started + seconds:
                await self.pace.take(step)

        asyncio.run(work())
        return sum(steps) / (self.now - started)


@pytest.mark.parametrize("load", [0.2, 1, 1.5])
def test_a_rush_leaves_the_index_little_time_and_its_end_nearly_all(monkeypatch, load):
    worker = Worker(monkeypatch, load)
    assert 0.03 < worker.share(20) < 0.06
    assert not worker.pace.is_quiet
    worker.load = 0.05
    assert worker.share(5) > 0.75
    assert worker.pace.is_quiet


@pytest.mark.parametrize(("load", "least", "most"), [(0.2, 0.25, 0.35), (1.5, 0.03, 0.05)])
def test_a_load_that_lasts_leaves_more_the_lighter_it_is(monkeypatch, load, least, most):
    worker = Worker(monkeypatch, load)
    worker.share(35)
    assert least < worker.share(60) < most


def test_a_long_step_is_followed_by_a_short_rest(monkeypatch):
    assert Worker(monkeypatch, 1).share(60, step_seconds=5) > 0.45
