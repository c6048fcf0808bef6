import os
import signal
import socket
import subprocess

import pytest

from tests.support import INGEST_TOKEN, PUSH_TOKEN, StartFailed, wait_until
from tests.support.s3 import free_port, s3_settings


def is_ready(server):
    return server.client().get("/api/v1/ready").status_code == 200


def refuses_connections(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) != 0


def worker_ids(server):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,pid=,args="], text=True)
    rows = [line.split(None, 2) for line in listing.splitlines() if "spawn_main" in line]
    return {int(pid) for parent, pid, _ in rows if int(parent) == server.process.pid}


@pytest.fixture(scope="module")
def first_run(make_server):
    """An installation that was given nothing but a data directory."""
    server = make_server(start=False, afresh=True)
    server.config = None
    return server


def test_the_first_run_sets_everything_up_and_stops_its_database(first_run):
    with first_run.start() as server:
        assert is_ready(server)
        for name in ("push-token", "ingest-token"):
            token_file = server.data_dir / "secrets" / name
            assert str(token_file) in server.output
            assert token_file.read_text().strip() not in server.output + server.log
        assert f"git clone {server.url}/project" in server.output
        assert (server.data_dir / "objects").stat().st_mode & 0o077 == 0
        assert server.stop() == 0
    assert not (server.data_dir / "postgres/data/postmaster.pid").exists()


def test_the_next_start_takes_over_from_a_killed_server(first_run):
    postmaster = first_run.data_dir / "postgres/data/postmaster.pid"
    with first_run.start() as server:
        orphan = postmaster.read_text().split()[0]
        server.kill()
        assert is_ready(server.start())
        assert postmaster.read_text().split()[0] == orphan
    assert not postmaster.exists()


def test_an_admin_command_works_with_and_without_the_server(first_run):
    def complaint():
        return first_run.admin("tombstone", 77, check=False).stderr

    with first_run.start() as server:
        beside_the_server = complaint()
        assert is_ready(server)
    assert "77" in beside_the_server
    assert complaint() == beside_the_server
    assert not (first_run.data_dir / "postgres/data/postmaster.pid").exists()


def test_a_second_server_on_the_data_directory_is_refused(first_run):
    with first_run.start() as server:
        second = server.run("serve", "--port=0", check=False)
        assert second.returncode == 1
        assert second.stderr.startswith("Error: Another `monotrunk serve` is using")
        assert is_ready(server)


@pytest.mark.parametrize(
    ("workers", "number"), [(1, signal.SIGTERM), (2, signal.SIGTERM), (2, signal.SIGINT)]
)
def test_a_stop_signal_lets_a_request_in_flight_finish(make_server, workers, number):
    server = make_server(workers=workers)
    body = b'{"session_kind": "external_capture"}'
    head = (
        "PUT /api/v1/agent-capture/repos/app/sessions/one HTTP/1.1\r\nHost: test\r\n"
        f"Authorization: Bearer {INGEST_TOKEN}\r\n"
        f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head.encode())
        assert connection.recv(1024).startswith(b"HTTP/1.1 100")
        # A terminal sends Ctrl-C to the whole group; a service manager signals one process.
        (os.killpg if number == signal.SIGINT else os.kill)(server.process.pid, number)
        wait_until(lambda: refuses_connections(server))
        connection.sendall(body)
        assert connection.recv(1024).startswith(b"HTTP/1.1 200")
    assert server.process.wait(60) == 0
    assert {record["level"] for record in server.log_records} == {"info"}
    assert len(server.log_records) == len(server.log.splitlines())


def test_a_dead_worker_is_replaced_and_none_outlives_the_supervisor(make_server):
    server = make_server(workers=2)
    victim, survivor = worker_ids(server)
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: worker_ids(server) - {victim, survivor})
    os.kill(survivor, signal.SIGKILL)
    wait_until(lambda: survivor not in worker_ids(server))
    assert is_ready(server)

    server.process.kill()
    wait_until(lambda: refuses_connections(server))


def test_each_request_logs_one_line_with_its_id_and_no_token(make_server):
    server = make_server()
    client = server.client(PUSH_TOKEN)
    request_id = client.get("/api/v1/status?key=s3cret").headers["x-request-id"]
    server.stop()
    (record,) = [each for each in server.log_records if each.get("request_id") == request_id]
    assert (record["path"], record["status"]) == ("/api/v1/status", 200)
    assert PUSH_TOKEN not in server.log
    assert "s3cret" not in server.log


@pytest.mark.skipif(os.geteuid() != 0, reason="only root could enter")
def test_root_is_kept_out_of_another_accounts_installation(make_server):
    server = make_server()
    os.chown(server.data_dir / "serve.lock", 1234, -1)
    assert "sudo -u '#1234'" in server.admin("compact", check=False).stderr


def test_a_host_that_is_no_name_is_refused(make_server):
    refused = make_server(start=False).run("serve", "--host=é..x", check=False)
    assert refused.stderr.startswith("Error: Cannot listen on é..x")


@pytest.mark.parametrize(
    ("region", "variables"), [("EU (Ireland)", {}), ("eu", {"AWS_PROFILE": "x"})]
)
def test_an_s3_client_that_cannot_be_made_gets_one_sentence(make_server, region, variables):
    settings = s3_settings(f"http://127.0.0.1:{free_port()}", "bucket")
    settings["s3"]["region"] = region
    server = make_server({"object_storage": settings}, start=False)
    server.environment |= variables
    with pytest.raises(StartFailed, match=r"^Error: Cannot set up the S3 client .*\n$"):
        server.start()


def test_a_port_in_use_is_refused(make_server):
    server = make_server(start=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server.port = taken.getsockname()[1]
        with pytest.raises(StartFailed, match=r"^Error: Cannot listen .* in use\).*--port\.\n$"):
            server.start()


@pytest.mark.parametrize("store", ["database", "object_storage"])
def test_a_store_that_cannot_be_reached_gets_one_sentence(make_server, store):
    address = f"127.0.0.1:{free_port()}"
    settings = {
        "database": {"db_url": f"postgres://user:s3cret@{address}/db"},
        "object_storage": s3_settings(f"http://{address}", "bucket"),
    }
    with pytest.raises(StartFailed, match=rf"^Error: .*{store}.*\n$") as failure:
        make_server({store: settings[store]})
    assert "s3cret" not in str(failure.value)
