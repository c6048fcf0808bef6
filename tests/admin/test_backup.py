"""Backup and restore. The chaos run adds a backup taken under load."""

import asyncio
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from monotrunk.admin.archive import Archive
from monotrunk.data_files import MIGRATIONS
from tests.admin.contents import PAYLOAD, TRANSCRIPT, advertised, create_file, fill
from tests.capture.stores import S3Objects, raw_key
from tests.capture.support import Producer, capture_config, event, ok
from tests.support import Git

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


@pytest.fixture(scope="module")
def backup(lab, filled):
    """A backup's directory, and the refs that it holds."""
    server, _ = filled
    directory = lab.new_directory() / "new" / "backup"
    server.admin("backup", directory)
    return directory, advertised(server, Git(lab.new_directory()))


@pytest.fixture
def empty(lab):
    with lab.server(capture_config(), start=False) as server:
        yield server


def refusal(server, *arguments):
    finished = server.admin(*arguments, check=False)
    assert (finished.returncode, len(finished.stderr.splitlines())) == (1, 1), finished.stderr
    return finished.stderr


def test_a_backup_has_every_table_and_is_private(filled, backup):
    (server, _), (directory, _) = filled, backup
    manifest = json.loads((directory / "manifest.json").read_text())
    saved = {table["name"] for table in manifest["tables"]}
    left_out = {name for (name,) in server.sql(TABLES)} - saved
    assert left_out == {"storage_migration", "storage_backup_lease"}
    assert {path.stat().st_mode & 0o077 for path in [directory, *directory.rglob("*")]} == {0}
    assert server.sql("SELECT 1 FROM storage_backup_lease") == []


def test_a_restore_has_every_sequence_go_on_where_it_was(lab):
    with lab.server() as server, lab.server(start=False) as restored:
        server.stop()
        server.sql("SELECT setval(sequencename::text, 1000) FROM pg_sequences")
        server.admin("backup", directory := lab.new_directory())
        restored.admin("restore", directory)
        counted = restored.sql("SELECT sequencename, last_value FROM pg_sequences")
        assert counted
        assert [name for name, value in counted if value != 1000] == []


def test_a_restore_goes_back_in_time_and_discards_a_later_cache(filled, backup, empty, git):
    (server, contents), (directory, refs) = filled, backup
    later = create_file(server, "/project/app", "later")
    git.clone(server.git_url("/"), "fills-the-cache")
    shutil.copytree(server.data_dir / "cache" / "git", empty.data_dir / "cache" / "git")

    empty.admin("restore", directory)
    empty.start()
    assert advertised(empty, git) == refs
    # The new history now reaches the log position that the old cache claims to be at.
    create_file(empty, "/project/app", "instead")
    clone = git.clone(empty.git_url("/project/app"), "app")
    clone("fsck", "--strict")
    assert clone("ls-files").split() == ["instead", "noise", "small"]
    assert empty.client().get(f"/api/v1/file/blob/{later['new_oid']}").status_code == 404
    assert "discarding a cache" in empty.log

    session = Producer(empty).at(contents.capture_id)
    assert session.get("/transcript").content == TRANSCRIPT * 2
    assert session.items("/events")[0]["payload"] == PAYLOAD
    assert session.events(event("0:1"), batch_id="b").status_code == 409
    ok(session.events(event("0:1")))
    assert Producer(empty).new_session().id > contents.capture_id
    empty.admin("check")


def test_a_later_release_restores_it_and_migrates_its_rows(lab, backup, empty, tmp_path):
    migrations = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (migrations / "9999_later.sql").write_text(
        "ALTER TABLE agent_capture_checkpoint RENAME checkpoint_id TO name;"
        "UPDATE agent_capture_checkpoint SET name = upper(name) WHERE appends_to IS NOT NULL;"
    )
    empty.command = (
        sys.executable,
        "-c",
        "import pathlib, monotrunk.data_files as files;"
        f"files.MIGRATIONS = pathlib.Path({str(migrations)!r});"
        "from monotrunk.cli.main import main; main()",
    )
    empty.admin("restore", backup[0])
    names = empty.sql("SELECT name FROM agent_capture_checkpoint ORDER BY id")
    assert [name for (name,) in names] == ["first", "SECOND"]


def test_nothing_is_overwritten(filled, backup, empty):
    (server, _), (directory, _) = filled, backup
    assert "is not empty" in refusal(server, "backup", directory)
    assert "database is not empty" in refusal(server, "restore", directory)
    assert "installation is empty" in refusal(empty, "backup", directory.parent / "other")
    stranger = empty.data_dir / "objects" / "git" / "0" / "stranger.pack"
    stranger.parent.mkdir(parents=True)
    stranger.touch()
    assert "another installation's objects" in refusal(empty, "restore", directory)


def test_a_damaged_backup_is_refused_and_a_sound_one_then_restores(filled, backup, empty, tmp_path):
    (_, contents), (directory, _) = filled, backup
    manifest = json.loads((directory / "manifest.json").read_text())
    for number, (name, content, message) in enumerate(
        [
            ("manifest.json", None, "not a finished backup"),
            ("manifest.json", json.dumps(manifest | {"format": 2}), "upgrade"),
            ("manifest.json", json.dumps(manifest | {"sequences": {}}), "manifest.json is not as"),
            ("tables/git_ref.zst", "", "git_ref.zst is not as it was written"),
            (f"objects/{raw_key(contents.digest)}", "changed", "is not as it was written"),
        ]
    ):
        copy = shutil.copytree(directory, tmp_path / str(number))
        (copy / name).unlink() if content is None else (copy / name).write_text(content)
        assert message in refusal(empty, "restore", copy)
    assert empty.sql(TABLES) == []
    empty.admin("restore", directory)


def test_a_backup_of_a_later_schema_is_refused(backup, empty, tmp_path):
    archive = Archive(shutil.copytree(backup[0], tmp_path / "later"))
    manifest = archive.read_manifest()
    archive.manifest_file.unlink()
    archive.checksum_file.unlink()
    asyncio.run(archive.seal(manifest | {"schema_version": 9999}))
    assert "upgrade" in refusal(empty, "restore", archive.directory)


def test_a_restore_never_shares_the_store_that_was_backed_up(lab, backup, empty):
    empty.admin("restore", backup[0])
    same_store = {"object_storage": {"local": {"root_dir": str(empty.data_dir / "objects")}}}
    drill = lab.server(capture_config() | same_store, start=False)
    assert "another installation's objects" in refusal(drill, "restore", backup[0])


def test_a_check_before_the_restore_neither_passes_nor_bars_it(backup, empty):
    assert "installation is empty" in refusal(empty, "check")
    empty.admin("restore", backup[0])


def test_a_lost_object_is_reported_and_the_rest_is_saved(filled, tmp_path):
    server, contents = filled
    blob = server.data_dir / "objects" / raw_key(contents.digest)
    blob.unlink()
    try:
        finished = server.admin("backup", tmp_path, check=False)
    finally:
        blob.write_bytes(TRANSCRIPT)
    assert finished.returncode == 1
    assert f"object {raw_key(contents.digest)} is missing" in finished.stdout
    assert (tmp_path / "manifest.json").exists()


def test_a_pack_that_does_not_match_its_trailer_is_reported(filled, tmp_path):
    server, _ = filled
    objects = server.data_dir / "objects"
    packs = {path: path.read_bytes() for path in objects.glob("git/**/*.pack")}
    for path, content in packs.items():
        path.write_bytes(content[:20] + bytes([content[20] ^ 1]) + content[21:])
    try:
        finished = server.admin("backup", tmp_path, check=False)
    finally:
        for path, content in packs.items():
            path.write_bytes(content)
    assert finished.returncode == 1
    assert any(f"{path.relative_to(objects)} is corrupt" in finished.stdout for path in packs)
    assert (tmp_path / "manifest.json").exists()


def test_an_unreadable_object_is_named_and_the_rest_is_saved(filled, tmp_path):
    server, contents = filled
    key = raw_key(contents.digest)
    blob = server.data_dir / "objects" / key
    blob.unlink()
    blob.symlink_to("/proc/self/mem")  # Its start gives EIO, as a bad sector does, even to root.
    try:
        checked = server.admin("check", check=False)
        saved = server.admin("backup", tmp_path, check=False)
    finally:
        blob.unlink()
        blob.write_bytes(TRANSCRIPT)
    assert (checked.returncode, checked.stdout) == (1, f"blob {key} cannot be read\n")
    assert (saved.returncode, f"object {key} cannot be read" in saved.stdout) == (1, True)
    assert (tmp_path / "manifest.json").exists()


def test_objects_outlast_compaction_and_erasure_until_they_are_copied(lab, minio, empty, git):
    with (
        closing(S3Objects(minio)) as relayed,
        lab.server(capture_config() | {"object_storage": relayed.settings}) as slow,
        ThreadPoolExecutor() as threads,
    ):
        contents, directory = fill(slow, git), lab.new_directory()
        direct = {"object_storage": {"s3": {"endpoint_url": minio.url}}}
        other = lab.server(direct, beside=slow, start=False)
        with relayed.holding("get") as copying:
            backing_up = threads.submit(slow.admin, "backup", directory)
            assert copying.wait(60)
            other.admin("compact")
            other.admin("tombstone", contents.capture_id, "--erase")
        backing_up.result()
    empty.admin("restore", directory)
    empty.admin("check")
    assert len(empty.sql("SELECT 1 FROM agent_capture_checkpoint")) == 2
