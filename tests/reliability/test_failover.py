"""A database that is read-only for a while, as during a failover."""

import pytest

from tests.capture.support import Producer, capture_config, event
from tests.monorepo.api import Api, at_once
from tests.support import wait_until
from tests.support.postgres import run_sql


@pytest.mark.parametrize("is_pooled", [False, True], ids=["direct", "pgbouncer"])
def test_read_only_connections_are_dropped_and_readiness_follows(lab, through_pgbouncer, is_pooled):
    url = lab.new_owned_database()
    ((role,),) = run_sql(url, "SELECT current_user::text")
    config = {"database": {"db_url": through_pgbouncer(url) if is_pooled else url}}

    def set_read_only(value):
        statement = f"ALTER ROLE {role} SET default_transaction_read_only = {value}"
        run_sql(lab.postgres.url(), statement)

    with lab.server(capture_config() | config) as server:
        api, session = Api(server), Producer(server).new_session()
        set_read_only("on")
        disconnect = (
            "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE usename = $1"
        )
        run_sql(lab.postgres.url(), disconnect, role)
        wait_until(lambda: api.get("/tree", path="/").status_code == 200)
        at_once(lambda _: api.get("/tree", path="/"), range(8))
        assert api.create("/project", "refused").status_code == 503
        assert session.events(event("0:0")).status_code == 503
        assert api.get("/ready").json()["database"] is False

        set_read_only("off")

        def all_is_well():
            replies = [api.get("/ready"), session.events(event("0:0")), api.provision("/project/a")]
            return {reply.status_code for reply in replies} == {200}

        # A pooler's own connections go one by one, as they are found out.
        assert wait_until(all_is_well, 10) if is_pooled else all_is_well()
