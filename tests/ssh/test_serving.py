"""The listener: who is let in, what is refused, and how connections end."""

import json
import socket

import pytest

from tests.monorepo.api import Api
from tests.monorepo.repositories import publish, refused_push
from tests.ssh.conftest import PUSHING
from tests.support import wait_until
from tests.support.ssh import ssh_url


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_anyone_reads_while_pushing_is_off_and_all_nodes_have_one_key(make_server, stranger, git):
    first = make_server({"server": {"public_url": "https://mono.example.com/"}}, ssh=True)
    assert "SSH:" not in make_server(beside=first).output
    head = publish(git, Api(first), "/project/a", {"a": "a"}).head()
    clone = stranger.git(git).clone(ssh_url(first, "/project/a"), "a")
    assert clone.head() == head
    clone.commit({"b": "b"})
    assert "SSH receive-pack is disabled" in refused_push(clone)
    upload = stranger.run(first, "git-lfs-authenticate /project/a upload")
    assert b"SSH receive-pack is disabled" in upload.stderr
    download = json.loads(stranger.run(first, "git-lfs-authenticate project/a download").stdout)
    assert download["href"] == "https://mono.example.com/project/a.git/info/lfs"

    # The client would refuse another host key.
    for node in (make_server(beside=first, ssh=True, workers=2), first.restart()):
        assert head in clone("ls-remote", ssh_url(node, "/project/a"))


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ([], b"you are dev, but there is no shell here"),
        (["id"], b"there is no shell here"),
        (["git-upload-archive '/project'"], b"there is no shell here"),
        (["git-upload-pack '/project'; id"], b"must name one path"),
        (["git-upload-pack '/project/../doc'"], b"MONO_PATH_INVALID"),
        (["git-upload-pack '/project'"], b"malformed pkt-line"),
    ],
)
def test_anything_but_git_is_refused(server, user, command, complaint):
    refused = user.run(server, *command, input=b"nonsense")
    assert refused.returncode == 1 and complaint in refused.stderr


def test_there_is_no_forwarding_and_no_subsystem(server, user):
    def complaint(*options, command=()):
        return user.run(server, *command, options=options).stderr

    own_port = f"127.0.0.1:{server.port}"
    assert b"stdio forwarding failed" in complaint("-W", own_port)
    remote = ("-N", "-oExitOnForwardFailure=yes", "-R", f"127.0.0.1:0:{own_port}")
    assert b"remote port forwarding failed" in complaint(*remote)
    assert b"subsystem request failed" in complaint("-s", command=["sftp"])


def test_connections_are_limited_and_a_stop_lets_commands_end(needs_ssh, make_server, stranger):
    limits = {"server": {"ssh_max_connections": 2, "ssh_idle_seconds": 3}}
    server = make_server(PUSHING | limits, ssh=True)
    user = stranger.join(server)

    def connect():
        connection = socket.create_connection(("127.0.0.1", server.ssh_port), timeout=30)
        with connection:
            return connection.makefile("rb")

    def statuses():
        return [each["status"] for each in server.log_records if each["message"] == "ssh command"]

    with user.start(server, "git-upload-pack '/project'") as silent, connect() as idle:
        assert silent.stdout.read(4) and idle.readline().startswith(b"SSH-2.0-monotrunk")
        with connect() as third:  # It is turned away, or takes the place of the stranger.
            is_admitted = bool(third.readline())
            assert not (idle if is_admitted else third).read()
        assert silent.wait(30) == 255 and not idle.read()
    wait_until(lambda: statuses() == [499])

    with user.start(server, "git-upload-pack '/project'") as running:
        assert running.stdout.read(4)
        server.process.terminate()
        wait_until(lambda: not is_listening(server.ssh_port))
        running.communicate(b"0000")
    assert (running.returncode, server.process.wait(30)) == (0, 0)
    assert [each for each in server.log_records if each["level"] == "error"] == []
