"""Requests that a fault makes while it lasts, of the node that it chooses."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.capture.support import Producer, event
from tests.reliability.chaos.workloads import Creates, Interrupted, Pushes, answer

# What the docs promise for writing again beside a frozen node.
SERVICE_SECONDS = 15


def within(seconds, request, *arguments):
    """Repeats a request that an outage interrupts."""
    deadline, excuse = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            request(*arguments)
        except Interrupted as interruption:
            excuse = interruption
            time.sleep(0.05)
        else:
            if time.monotonic() < deadline:
                return
    raise AssertionError(f"{request.__qualname__} took over {seconds} s; last refusal: {excuse}")


def expect_outage(*requests):
    """Makes them all at once. Each must end, and in a 503."""
    with ThreadPoolExecutor(len(requests)) as threads:
        for response in threads.map(lambda request: request(), requests):
            assert response.status_code == 503, (response.url, response.status_code, response.text)


class Probe:
    """Its acknowledged writes are verified at the end, like any client's."""

    def __init__(self, nodes, git, rng):
        self._creates = Creates("probe-creates", nodes, git, rng)
        self._pushes = Pushes("probe-pushes", nodes, git, rng)
        self.workloads = [self._creates, self._pushes]
        self.http = self._creates.http

    def prepare(self, node, captures):
        for workload in self.workloads:
            workload.prepare(node)
        self._captures = captures
        session_id = Producer(node).new_session().id
        self.sessions = {each: Producer(each).at(session_id) for each in self.http}

    def write(self, node):
        """Needs the locks that the clients take: the monorepo's, and their capture session's."""
        session = self._captures.sessions[node]
        with ThreadPoolExecutor(1) as thread:
            created = thread.submit(self._creates.create, node)
            answer(lambda: session.events(event("0:0", "0"), batch_id="0"))
            created.result()

    def push_and_clone(self, node):
        self._pushes.step(node, node)
        self._pushes.reread(node)

    def list_root(self, node):
        answer(lambda: self.http[node].get("/tree", params={"path": "/"}))

    def be_ready(self, node):
        answer(lambda: self.http[node].get("/ready"))

    def expect_no_database_writes(self, node):
        body = {"is_directory": False, "path": "/project", "name": self._unused(), "content": ""}
        expect_outage(
            lambda: self.http[node].get("/ready"),
            lambda: self.http[node].post("/create-entry", json=body),
            lambda: self.sessions[node].events(event("0:0")),
        )

    def expect_no_object_writes(self, node):
        expect_outage(
            lambda: self.http[node].get("/ready"),
            lambda: self.sessions[node].post("/blobs/staging", content=b"refused"),
        )

    def _unused(self):
        """A refused write may still land, so its name is never used again."""
        return f"refused-{next(self._creates.numbers)}"
