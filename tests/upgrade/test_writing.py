"""Work that began on the first release carries on."""

from tests.capture.support import Producer, event
from tests.capture.support import ok as captured
from tests.monorepo.api import Api, ok
from tests.upgrade.contents import APP, EVENTS, LIBRARY


def assert_sound(old):
    assert old.server.admin("check").stdout == "No faults found.\n"
    assert [each for each in old.server.log_records if each["level"] == "error"] == []


def test_old_clones_pull_and_push_and_the_old_packs_compact(old_trunk, git):
    assert_sound(old_trunk)
    clones = {path: old_trunk.old_clone(path) for path in old_trunk.refs}
    for path in (APP, f"{APP}/src", LIBRARY):
        clone = clones[path]
        before = clone.head()
        clone("pull", "--ff-only")
        assert clone.head() != before
        pushed = clone.commit({"after.txt": path})
        clone("push")
        assert Api(old_trunk.server).tip(path) == pushed

    old_trunk.server.admin("compact")
    for clone in clones.values():
        clone("pull", "--ff-only")
    assert (clones["/"].path / "project/app/src/after.txt").read_text() == f"{APP}/src"
    git.clone(old_trunk.server.git_url("/"), "fresh")("fsck", "--strict")
    assert_sound(old_trunk)


def test_old_sessions_go_on_and_remember_their_batches(old_trunk):
    producer, ids = Producer(old_trunk.server), old_trunk.ids
    session = producer.at(ids["session"])
    captured(session.events(*EVENTS, batch_id="first"))
    assert session.events(event("0:2"), batch_id="first").status_code == 409
    captured(session.events(event("0:2")))
    assert [each["event_uid"] for each in session.items("/events")] == ["0:0", "0:1", "0:2"]

    before = session.get("/transcript").content
    captured(session.checkpoint(transcript_digest=session.upload(b"{}\n"), appends_to="second"))
    assert session.get("/transcript").content == before + b"{}\n"
    assert producer.at(ids["erased"]).events(event("0:1")).status_code == 409
    assert producer.new_session().id > ids["erased"]


def test_old_change_lists_merge(old_review):
    api, links = Api(old_review.server), old_review.ids
    ok(api.merge(links["open"]))
    ok(api.post(f"/cl/{links['closed']}/reopen"))
    ok(api.merge(links["closed"]))
    clone = old_review.old_clone(APP)
    clone("pull", "--ff-only")
    assert {"merged.txt", "open.txt", "closed.txt"} <= set(clone("ls-files").split())
    assert_sound(old_review)
