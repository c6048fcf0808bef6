from contextlib import contextmanager

from tests.capture.stores import raw_key


@contextmanager
def damaged(server, key, change):
    """`change` maps the object's bytes to new ones, or to None to remove it."""
    path = server.data_dir / "objects" / key
    original = path.read_bytes()
    path.unlink()
    if (content := change(original)) is not None:
        path.write_bytes(content)
    try:
        yield
    finally:
        path.write_bytes(original)


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def faults(server):
    finished = server.admin("check", check=False)
    assert (finished.returncode, "Traceback" in finished.stderr) == (1, False)
    return finished.stdout.splitlines()


def pack_keys(server):
    """The monorepo's, then the ImportRepo's."""
    rows = "SELECT object_key FROM git_log_entry WHERE object_key IS NOT NULL ORDER BY repo_id != 0"
    return [key for (key,) in server.sql(rows)]


def test_a_sound_installation_passes(filled):
    server, _ = filled
    assert server.admin("check").stdout == "No faults found.\n"


def test_a_missing_pack_and_a_corrupt_blob_are_named_though_the_cache_is_intact(filled):
    server, contents = filled
    pack, blob = pack_keys(server)[0], raw_key(contents.digest)
    with damaged(server, pack, lambda _: None), damaged(server, blob, flip_a_bit):
        found = faults(server)
    assert f"the monorepo: pack {pack} is missing" in found
    assert any('"/project/app" is not fully connected' in fault for fault in found)
    assert f"blob {blob} is corrupt" in found


def test_a_corrupt_pack_and_a_missing_blob_are_named(filled):
    server, contents = filled
    pack, blob = pack_keys(server)[1], raw_key(contents.digest)
    with damaged(server, pack, flip_a_bit), damaged(server, blob, lambda _: None):
        found = faults(server)
    assert any(fault.endswith(f"pack {pack} is corrupt") for fault in found)
    assert f"blob {blob} is missing" in found
    assert not any(fault.startswith("the monorepo") for fault in found)


def test_a_wrong_path_tip_is_named(filled):
    server, _ = filled
    tip = "name = 'refs/heads/main' AND repo_id = 0 AND scope = $1"
    [(right,)], [(wrong,)] = (
        server.sql(f"SELECT oid FROM git_ref WHERE {tip}", path) for path in ("/doc", "/project")
    )
    server.sql(f"UPDATE git_ref SET oid = $2 WHERE {tip}", "/doc", wrong)
    try:
        assert faults(server) == [
            'the monorepo: the tip of "/doc" is not that directory in the root tree'
        ]
    finally:
        server.sql(f"UPDATE git_ref SET oid = $2 WHERE {tip}", "/doc", right)
