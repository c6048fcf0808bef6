"""One run: start the clients, inject the faults one by one, then verify everything."""

import math
import random
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from tests.capture.support import capture_config
from tests.reliability.chaos import teamwork, workloads
from tests.reliability.chaos.faults import FAULTS, fail_over, partition_node
from tests.reliability.chaos.logs import Logs
from tests.reliability.chaos.network import Loopback, Network, NoNamespaces
from tests.reliability.chaos.probe import Probe, within
from tests.reliability.chaos.slow_readers import Downloads
from tests.reliability.chaos.standby import Standby
from tests.reliability.chaos.workloads import Captures, Follows, Interrupted
from tests.reliability.leftovers import wait_for_no_leftovers
from tests.support import PUSH_TOKEN, Git, wait_until
from tests.support.proxy import Proxy
from tests.webhooks.receiver import Receiver

WORKLOADS = [
    workloads.Creates,
    workloads.Pages,
    workloads.Saves,
    workloads.Tags,
    workloads.Pushes,
    workloads.ImportPushes,
    workloads.SshPushes,
    workloads.LargeFiles,
    workloads.Pulls,
    workloads.Captures,
    workloads.Follows,
    teamwork.Reviews,
    teamwork.Commits,
    teamwork.Tokens,
    teamwork.Attributions,
]
# Keeps the clients from starving the faults of processor time on a small machine.
PAUSE_SECONDS = 0.15
_CHECKPOINT = "agent_capture.checkpoint.committed"
_UNSENT = """
    SELECT id FROM agent_capture_webhook_outbox
    UNION ALL SELECT id FROM monorepo_landing, monorepo_push_relay WHERE id > landing_id
"""


@dataclass
class Report:
    faults: Counter = field(default_factory=Counter)
    details: Counter = field(default_factory=Counter)
    acknowledged: Counter = field(default_factory=Counter)
    interrupted: int = 0

    def __add__(self, other):
        return Report(*(value + getattr(other, name) for name, value in vars(self).items()))


def run_chaos(
    lab,
    fault_count,
    seed,
    say=lambda text: None,
    kinds=FAULTS,
    pause=PAUSE_SECONDS,
    minutes=math.inf,
):
    """Injects faults into two nodes under load, then verifies every acknowledged write."""
    started = time.monotonic()
    with ExitStack() as cleanup:
        run = Run(lab, random.Random(seed), cleanup, say, pause, kinds)
        with run.under_load():
            for number, fault in enumerate(islice(run.shuffled(), fault_count)):
                say(f"{number + 1:4} {time.monotonic() - started:5.0f} s  {fault.__name__}")
                run.wake_clients()
                fault(run, run.rng.choice(run.nodes))
                run.injected[fault.__name__] += 1
                run.wait_for_service()
                run.logs.check()
                if time.monotonic() - started > 60 * minutes:
                    break
        say("verifying")
        run.verify()
    acknowledged = Counter()
    for workload, writes in run.acknowledged_so_far().items():
        acknowledged[workload.kind] += len(writes)
    interrupted = sum(client.interruptions for client in run.clients)
    return Report(run.injected, run.details, +acknowledged, interrupted)


class Run:
    def __init__(self, lab, rng, cleanup, say, pause, kinds):
        self.lab, self.rng, self.say, self.kinds = lab, rng, say, kinds
        self.network = self._open_network(cleanup)
        host = self.network.stores_host
        # For draws whose number depends on the machine, and would change the order of faults.
        self.timing = self._new_rng()
        self.injected, self.details = Counter(), Counter()
        self.receiver = cleanup.enter_context(closing(Receiver(host).start()))
        self.minio, self.database_url = lab.new_minio(), lab.new_database()
        if fail_over in kinds:
            self.standby = cleanup.enter_context(Standby(lab))
            self.standby.build()
        self.s3_proxy = cleanup.enter_context(Proxy.to_http(self.minio.url, host))
        config = self._config() | {"storage_events": _webhooks(self.receiver)}
        config["object_storage"]["s3"]["endpoint_url"] = self.s3_proxy.url
        self.database_proxies = {}
        for _ in range(2):
            proxy = cleanup.enter_context(Proxy.to_database(self.database_url, host))
            config["database"] = {"db_url": proxy.url}
            node = cleanup.enter_context(lab.server(config, start=False, ssh=True))
            self.network.place(node)
            self.database_proxies[node.start()] = proxy
        self.nodes = list(self.database_proxies)
        self.logs = Logs(self.nodes)
        git = Git(lab.new_directory())
        self.clients = [
            Client(kind(f"{kind.__name__.lower()}{index}", self.nodes, git, self._new_rng()), pause)
            for index, kind in enumerate(WORKLOADS)
        ]
        self.probe = Probe(self.nodes, git, self._new_rng())
        self.downloads = Downloads(self.nodes[0], git)
        self.last_backup = None

    def other_than(self, node):
        return self.nodes[1 - self.nodes.index(node)]

    def is_long(self, fault):
        """Every second time, a silence lasts until the node gives up waiting."""
        return self.injected[fault.__name__] % 2 == 0

    def shuffled(self):
        """Every kind once, again and again, so that even a short run meets them all."""
        while True:
            yield from self.rng.sample(self.kinds, len(self.kinds))

    def acknowledged_so_far(self):
        everyone = [client.workload for client in self.clients] + self.probe.workloads
        return {workload: workload.acknowledged[:] for workload in everyone}

    @contextmanager
    def under_load(self):
        for client in self.clients:
            client.workload.prepare(self.nodes[0])
        self.probe.prepare(self.nodes[0], self._workload(Captures))
        try:
            for client in self.clients:
                client.start()
            self.wait_for_service()
            yield
        except AssertionError:
            self.logs.check()  # If a node logged an error, that says more than its 500.
            raise
        finally:
            for client in self.clients:
                client.is_stopping = True
                client.awaited.set()
            for client in self.clients:
                client.join()
        for client in self.clients:
            client.has_completed(0)

    def wake_clients(self):
        """However long they rest otherwise, a fault must find them at work."""
        for client in self.clients:
            client.awaited.set()
        time.sleep(self.timing.uniform(0, 0.1))

    def wait_for_service(self):
        """It must come back by itself, on each node and for every kind of request."""
        done = {client: client.steps for client in self.clients}
        self.wake_clients()
        for client, steps in done.items():
            try:
                wait_until(partial(client.has_completed, steps + 1), 120)
            except TimeoutError:
                raise AssertionError(f"{client.name} is stuck: {client.last_excuse}") from None
        for node in self.nodes:
            within(60, self.probe.be_ready, node)

    def verify(self):
        for node in self.nodes:
            self._verify_on(View(node, self.lab, is_current=True), self.acknowledged_so_far())
        self.logs.check()
        self._verify_webhooks()
        wait_for_no_leftovers(*self.nodes)
        if self.last_backup:
            directory, acknowledged = self.last_backup
            with self.lab.server(self._config(), start=False) as restored:
                restored.admin("restore", directory)
                self._verify_on(View(restored.start(), self.lab, is_current=False), acknowledged)
                Logs([restored]).check()

    def _verify_on(self, view, acknowledged):
        view.server.admin("check")
        for workload, writes in acknowledged.items():
            workload.verify(view, writes)

    def _verify_webhooks(self):
        wait_until(lambda: not self.nodes[0].sql(_UNSENT), 120)
        envelopes = {each.envelope["event_id"]: each.envelope for each in self.receiver.deliveries}
        data = defaultdict(list)
        for each in envelopes.values():
            data[each["event_type"]].append(each["data"])
        announced = Counter(each["checkpoint_id"] for each in data[_CHECKPOINT])
        turns = self._workload(Captures).acknowledged
        assert all(announced[str(turn)] == 1 for turn in range(len(turns)))
        followed = self._workload(Follows).items
        assert sorted(map(repr, data["repo.push"])) == sorted(map(repr, followed))
        self.details["landings followed and announced"] = len(followed)

    def _workload(self, kind):
        return next(each.workload for each in self.clients if isinstance(each.workload, kind))

    def _open_network(self, cleanup):
        if partition_node in self.kinds:
            try:
                return Network(cleanup)
            except NoNamespaces as reason:
                self.say(f"Leaving out partition_node: {reason}.")
                self.kinds = [each for each in self.kinds if each is not partition_node]
                if not self.kinds:
                    raise SystemExit("No other fault was asked for.") from None
        return Loopback()

    def _config(self):
        tokens = {"tester": PUSH_TOKEN, "reviewer": teamwork.REVIEWER_TOKEN}
        return capture_config() | {
            "object_storage": self.minio.new_bucket(),
            "server": {"body_timeout_seconds": 2},
            "git": {
                "compact_after_entries": 50,
                "max_processes": 4,
                "ssh_receive_pack": True,
                "push_tokens": [{"name": name, "token": token} for name, token in tokens.items()],
            },
            "monorepo": {"protected": [teamwork.PROTECTED]},
        }

    def _new_rng(self):
        return random.Random(self.rng.random())


class Client(threading.Thread):
    def __init__(self, workload, pause):
        super().__init__(name=workload.name)
        self.workload, self._pause = workload, pause
        self.is_stopping, self.awaited = False, threading.Event()
        self.steps = self.interruptions = 0
        self.last_excuse = self._failure = None

    def run(self):
        while not self.is_stopping:
            self.awaited.clear()
            try:
                self.workload.step(*self.workload.rng.sample([*self.workload.http], 2))
                self.steps += 1
                pause = self._pause * self.workload.pace
            except Interrupted as excuse:
                self.interruptions += 1
                self.last_excuse, pause = excuse, self._pause
            except Exception as failure:
                self._failure = failure
                return
            self.awaited.wait(pause)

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


def _webhooks(receiver):
    target = {
        "id": "chaos",
        "url": receiver.url,
        "secret": "hex:" + "00" * 32,
        "events": [_CHECKPOINT, "repo.push"],
        "git_paths": ["/"],
        "agent_tenants": ["default"],
        "agent_repo_paths": ["/"],
    }
    return {"enabled": True, "targets": [target]}
