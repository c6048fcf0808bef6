"""One run: start the clients, inject the faults one by one, then verify everything."""

import random
import threading
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from tests.capture.receiver import Receiver
from tests.capture.support import capture_config
from tests.reliability.chaos.faults import FAULTS
from tests.reliability.chaos.workloads import WORKLOADS, Captures, Interrupted
from tests.reliability.leftovers import wait_for_no_leftovers
from tests.support import Git, wait_until

# Keeps the clients from starving the faults of processor time on a small machine.
_PAUSE_SECONDS = 0.15


@dataclass
class Report:
    faults: Counter
    acknowledged: Counter
    interrupted: int


def run_chaos(lab, fault_count, seed, say=lambda text: None):
    """Injects faults into two nodes under load, then verifies every acknowledged write."""
    with closing(Receiver().start()) as receiver:
        run = Run(lab, random.Random(seed), receiver)
        injected = Counter()
        with run.under_load():
            for number, fault in zip(range(fault_count), run.shuffled_faults(), strict=False):
                say(f"{number + 1:4} {fault.__name__}")
                fault(run, run.rng.choice(run.nodes))
                injected[fault.__name__] += 1
                run.wait_for_every_client()
        say("verifying")
        run.verify()
    acknowledged = Counter()
    for workload, writes in run.acknowledged_so_far().items():
        acknowledged[workload.kind] += len(writes)
    return Report(injected, +acknowledged, sum(client.interruptions for client in run.clients))


class Run:
    def __init__(self, lab, rng, receiver):
        self.lab, self.rng, self.receiver = lab, rng, receiver
        self.minio = lab.new_minio()
        first = lab.server(self._config() | {"storage_events": _webhooks(receiver)})
        self.nodes = [first, lab.server(beside=first)]
        git = Git(lab.new_directory())
        self.clients = [
            Client(kind(f"{kind.__name__.lower()}{index}", self.nodes, git, self._new_rng()))
            for index, kind in enumerate(WORKLOADS)
        ]
        self.last_backup = None

    def shuffled_faults(self):
        """Every kind once, again and again, so that even a short run meets them all."""
        while True:
            yield from self.rng.sample(FAULTS, len(FAULTS))

    def acknowledged_so_far(self):
        return {client.workload: client.workload.acknowledged[:] for client in self.clients}

    @contextmanager
    def under_load(self):
        for client in self.clients:
            client.workload.prepare(self.nodes[0])
        try:
            for client in self.clients:
                client.start()
            self.wait_for_every_client()
            yield
        finally:
            for client in self.clients:
                client.stopping.set()
            for client in self.clients:
                client.join()
        for client in self.clients:
            client.has_completed(0)

    def wait_for_every_client(self):
        """Service must come back by itself, for every kind of request."""
        for client, steps in [(client, client.steps) for client in self.clients]:
            try:
                wait_until(partial(client.has_completed, steps + 1), 120)
            except TimeoutError:
                raise AssertionError(f"{client.name} is stuck: {client.last_excuse}") from None

    def verify(self):
        for node in self.nodes:
            self._verify_on(View(node, self.lab, is_current=True), self.acknowledged_so_far())
            assert [record for record in node.log_records if _is_unexplained(record)] == []
        self._verify_webhooks()
        wait_for_no_leftovers(*self.nodes)
        if self.last_backup:
            directory, acknowledged = self.last_backup
            with self.lab.server(self._config(), start=False) as restored:
                restored.admin("restore", directory)
                self._verify_on(View(restored.start(), self.lab, is_current=False), acknowledged)

    def _verify_on(self, view, acknowledged):
        view.server.admin("check")
        for workload, writes in acknowledged.items():
            workload.verify(view, writes)

    def _verify_webhooks(self):
        wait_until(lambda: not self.nodes[0].sql("SELECT 1 FROM agent_capture_webhook_outbox"), 120)
        envelopes = {each.envelope["event_id"]: each.envelope for each in self.receiver.deliveries}
        announced = Counter(each["data"]["checkpoint_id"] for each in envelopes.values())
        [turns] = [w for k, w in self.acknowledged_so_far().items() if isinstance(k, Captures)]
        assert all(announced[str(turn)] == 1 for turn in range(len(turns)))

    def _config(self):
        return capture_config() | {
            "object_storage": self.minio.new_bucket(),
            "server": {"body_timeout_seconds": 2},
            "git": {"compact_after_entries": 50},
        }

    def _new_rng(self):
        return random.Random(self.rng.random())


class Client(threading.Thread):
    def __init__(self, workload):
        super().__init__(name=workload.name)
        self.workload = workload
        self.stopping = threading.Event()
        self.steps = self.interruptions = 0
        self.last_excuse = self._failure = None

    def run(self):
        while not self.stopping.wait(_PAUSE_SECONDS):
            try:
                self.workload.step(*self.workload.rng.sample([*self.workload.http], 2))
                self.steps += 1
            except Interrupted as excuse:
                self.interruptions += 1
                self.last_excuse = excuse
            except Exception as failure:
                self._failure = failure
                return

    def has_completed(self, steps):
        if self._failure:
            raise self._failure
        return self.steps >= steps


class View:
    """What a new user of one server would see."""

    def __init__(self, server, lab, is_current):
        self.server = server
        self.is_current = is_current
        self._git = Git(lab.new_directory())
        self._clones = {}

    def clone(self, path):
        if path not in self._clones:
            self._clones[path] = self._git.clone(self.server.git_url(path), str(len(self._clones)))
            self._clones[path]("fsck", "--strict")
        return self._clones[path]


def _is_unexplained(record):
    """An error, or an outage of something that no fault took down."""
    cause = record.get("cause", "database")
    return record["level"] == "error" or not cause.startswith(("database", "the S3 server"))


def _webhooks(receiver):
    target = {
        "id": "chaos",
        "url": receiver.url,
        "secret": "hex:" + "00" * 32,
        "events": ["agent_capture.checkpoint.committed"],
        "agent_tenants": ["default"],
        "agent_repo_paths": ["/"],
    }
    return {"enabled": True, "targets": [target]}
