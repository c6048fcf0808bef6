"""Readers share their lookups, and still never see the past."""

from tests.monorepo.api import at_once, ok


def test_every_client_reads_its_own_write_among_many_readers(trunk, place):
    def write_and_read(client):
        directory = f"{place}/{client}"
        ok(trunk.create(directory, "file", "0"))
        trunk.tip(directory)
        for number in map(str, range(1, 15)):
            saved = ok(trunk.save(f"{directory}/file", number))["commit_id"]
            assert trunk.text(f"{directory}/file") == number
            assert (
                trunk.get("/history/log", path=directory, limit=1).json()["items"][0]["id"] == saved
            )

    at_once(write_and_read, range(6))
