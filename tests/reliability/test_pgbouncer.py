"""The server and the admin commands behind PgBouncer in transaction mode, with no setting."""

from tests.admin.contents import PAYLOAD, advertised, fill
from tests.capture.support import Producer, capture_config, event
from tests.monorepo.api import Api, at_once


def test_everything_works_through_it(lab, through_pgbouncer, git, tmp_path):
    def installation():
        database = {"db_url": through_pgbouncer(lab.new_owned_database())}
        return lab.server(capture_config() | {"database": database}, start=False)

    with installation() as server, installation() as restored:
        contents = fill(server.start(), git)
        api, producer = Api(server), Producer(server)

        def work(number):
            session = producer.new_session()
            replies = [
                api.create("/project/app", f"file-{number}"),
                api.get("/tree", path="/project/app"),
                session.events(event("0:0")),
                session.get("/events"),
                producer.http.get("/sessions"),
            ]
            return {reply.status_code for reply in replies}

        assert at_once(work, range(16)) == [{200}] * 16
        server.admin("compact")
        server.admin("backup", tmp_path / "backup")
        restored.admin("restore", tmp_path / "backup")
        assert advertised(restored.start(), git) == advertised(server, git)
        assert Producer(restored).at(contents.capture_id).items("/events")[0]["payload"] == PAYLOAD
        restored.admin("remove-import", "/third-party/lib")
        restored.admin("tombstone", contents.capture_id, "--erase")
        restored.admin("check")
        assert [record for record in server.log_records if record["level"] == "error"] == []
