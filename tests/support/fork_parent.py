"""The program behind `forks.py`: it loads monotrunk once, and forks for each command.

Standard input is a socket, on which each request is four descriptors: a channel, and the command's
standard streams. The channel brings a line of JSON, and takes back a process id and an exit status.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import sys
from contextlib import suppress

import monotrunk
from monotrunk.config.schema import config_schema
from monotrunk.pages.rendering.templates import environment
from monotrunk.web.bundle import bundle


def load():
    for module in pkgutil.walk_packages(monotrunk.__path__, "monotrunk."):
        if module.name != "monotrunk.__main__":
            importlib.import_module(module.name)
    bundle()
    config_schema()
    for name in environment().list_templates():
        environment().get_template(name)
    gc.freeze()  # A collection in a child would copy every page.


def reap(*_):
    """Ignoring the signal would do too, but then `time` would not count the children."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def fork_on_request():
    """Returns only in a child, with the descriptors of its request."""
    signal.signal(signal.SIGCHLD, reap)
    with socket.socket(fileno=os.dup(0)) as requests:
        while descriptors := socket.recv_fds(requests, 1, 4)[1]:
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return descriptors
            for descriptor in descriptors:
                os.close(descriptor)
    os._exit(0)


def become_command(channel, *streams):
    """Returns only in a further child, since its parent must stay to learn how it ends."""
    with socket.socket(fileno=channel) as caller, caller.makefile("rb") as lines:
        request = json.loads(lines.readline())
        if pid := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            with suppress(OSError):
                caller.sendall(b"%d\n" % status)
            os._exit(0)
        os.setsid()
        caller.sendall(b"%d\n" % os.getpid())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(request["directory"])
    os.environ.clear()
    os.environ.update(request["environment"])
    sys.argv[1:] = request["arguments"]


def leave_at_once(status):
    """Taking the modules apart would copy every page that is shared with the parent."""
    if isinstance(status, int):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    exit_status = None
    atexit.register(lambda: leave_at_once(exit_status))  # The first, so that it runs last.
    load()
    become_command(*fork_on_request())
    try:
        runpy.run_module("monotrunk", run_name="__main__", alter_sys=True)
    except SystemExit as leaving:
        exit_status = leaving.code
        raise
