"""Whatever happens to a node's cache, nothing stored is lost and no answer is wrong."""

import mmap
import random
import shutil
import threading
import time
from contextlib import suppress
from functools import partial

import httpx
import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import blob_id, clone, publish, unique
from tests.support import Git, wait_until
from tests.support.damage import KINDS, damage_a_file, zero_all

NEVER = {"git": {"compact_after_entries": 100_000}}
REBUILT = "rebuilding a damaged cache"
FILES = {f"d{n % 30}/f{n}": f"{random.Random(n).randbytes(150).hex()}\n" for n in range(1500)}
LARGE = random.Random(0).randbytes(1_200_000)


def cached(api, pattern):
    files = (api.server.data_dir / "cache/git/0/pack").glob(pattern)
    return max(files, key=lambda file: file.stat().st_size)


def contents(repository):
    listed = repository("ls-tree", "-r", "--format=%(path) %(objectname)", "HEAD")
    return dict(line.split() for line in listed.splitlines())


def ids(files):
    return {k: blob_id(v if isinstance(v, bytes) else v.encode()) for k, v in files.items()}


def assert_stored(api, git, path, files):
    """Asks a node that has never had a cache."""
    api.server.admin("check")
    api.server.stop()
    shutil.rmtree(api.server.data_dir / "cache")
    api.server.start()
    assert contents(clone(git, api, path, "--bare")).items() >= ids(files).items()


@pytest.fixture(scope="module")
def filled(make_server, lab):
    """Has compacted packs with bitmaps, a pack of rows, and an ImportRepo."""
    api, git = Api(make_server(NEVER)), Git(lab.new_directory())
    files = dict(list(FILES.items())[:200]) | {"large": LARGE}
    publish(git, api, "/project/a", files)
    publish(git, api, "/third-party/lib", {"large": LARGE[::-1], "lib.c": "int x;\n"})
    api.server.admin("compact")
    wait_until(lambda: list(api.server.data_dir.glob("cache/git/0/bitmaps/pack/*.bitmap")))
    ok(api.create("/project/a", "new", "new"))
    return api, files | {"new": "new"}


def test_compaction_takes_no_word_of_a_damaged_index(make_server, git):
    api = Api(make_server({"git": {"compact_after_entries": 32}}))
    publish(git, api, "/project/a", FILES)
    with cached(api, "*.idx").open("r+b") as index:
        index.seek(8192)
        index.write(bytes(512))
    (key,) = api.server.sql("SELECT object_key FROM git_log_entry WHERE size_bytes > 200000")[0]
    publish(git, api, "/project/b", {"large": random.Random(1).randbytes(3_000_000)})
    for number in range(40):
        ok(api.create("/project/b", f"f{number}"))
    wait_until(lambda: not api.server.sql("SELECT 1 FROM git_log_entry WHERE object_key = $1", key))
    assert_stored(api, git, "/project/a", FILES)
    assert (api.server.data_dir / "objects" / key).exists()


def test_a_zeroed_pack_is_noticed_and_fetched_again(filled):
    api, files = filled
    noticed = api.server.log.count(REBUILT)
    zero_all(None, cached(api, "*.pack"), [])
    assert api.text("/project/a/d7/f7") == files["d7/f7"]
    assert api.server.log.count(REBUILT) == noticed + 1


@pytest.mark.parametrize("pattern", ["*.pack", "*.idx"])
def test_bytes_that_change_without_a_write_are_noticed_too(filled, git, pattern):
    """As on a failing disk. Only the first write to a mapped page moves the file's times."""
    api, files = filled
    clone(git, api, "/project/a", "--bare")
    with cached(api, pattern).open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:] = mapped[:]
        clone(git, api, "/project/a", "--bare")
        mapped[1100:] = bytes(len(mapped) - 1100)
    wanted = f"/file/blob/{blob_id(files['d8/f8'].encode())}"
    wait_until(lambda: (got := api.get(wanted)).status_code != 503 and got).raise_for_status()
    assert api.get(wanted).text == files["d8/f8"]
    assert contents(clone(git, api, "/project/a", "--bare")) == ids(files)


@pytest.mark.parametrize("kind", KINDS)
def test_the_next_answer_after_any_damage_is_right(filled, git, kind):
    api, files = filled
    rng, cache = random.Random(kind.__name__), api.server.data_dir / "cache"
    name = rng.choice(list(FILES)[:200])
    questions = [
        lambda: api.text(f"/project/a/{name}") == files[name],
        lambda: api.get(f"/file/blob/{blob_id(LARGE)}").content == LARGE,
        lambda: api.text("/third-party/lib/lib.c") == "int x;\n",
        lambda: contents(clone(git, api, "/project/a", "--bare")) == ids(files),
    ]
    for directory in ("git/0/pack", "git/0/pack", "git/0/pack", "git", "git", "locks"):
        done = damage_a_file(rng, cache / directory, kind)
        for question in rng.sample(questions, len(questions)):
            assert question(), done


def test_damage_at_any_moment_loses_nothing(make_server, git):
    api = Api(make_server({"git": {"compact_after_entries": 4}}, workers=2))
    origin = publish(git, api, "/project/pushed", {"large": LARGE})
    ok(api.provision("/project/made"))
    pushed, made, moments = {"large": LARGE}, {}, random.Random(6)

    def damage_soon():
        for _ in range(4):
            time.sleep(moments.uniform(0, 0.05))
            place = moments.choice(["git", "tmp", ""])
            damage_a_file(moments, api.server.data_dir / "cache" / place)

    def while_damaged(act):
        damaging = threading.Thread(target=damage_soon)
        damaging.start()
        try:
            return act()
        finally:
            damaging.join()

    def download(content):
        """An outage is no wrong answer."""
        with suppress(httpx.RemoteProtocolError):
            response = api.get(f"/file/blob/{blob_id(content)}")
            assert response.status_code == 503 or response.content == content, api.server.log

    def try_clone():
        finished = git.run("clone", "--bare", api.url("/project/pushed"), copy := unique())
        assert finished.returncode or contents(Git(git.path / copy)) == ids(pushed)

    rng = random.Random(5)
    for number in range(8):
        change = {f"f{number}": rng.randbytes(rng.choice([10, 300_000]))}
        origin.commit(change)
        if while_damaged(lambda: origin.run("push").returncode):
            origin("push")
        pushed |= change
        if while_damaged(partial(api.create, "/project/made", name := unique(), name)).is_success:
            made[name] = name
        for content in (LARGE, *change.values()):
            while_damaged(partial(download, content))
        while_damaged(try_clone)
    assert made
    assert REBUILT in api.server.log
    assert_stored(api, git, "/project/pushed", pushed)
    assert contents(clone(git, api, "/project/made", "--bare")).items() >= ids(made).items()


def test_a_node_starts_with_any_rubbish_in_its_cache(filled, git):
    api, files = filled
    api.server.stop()
    (api.server.data_dir / "cache/tmp").mkdir(exist_ok=True)
    (api.server.data_dir / "cache/tmp/stray").write_text("x")
    rng = random.Random(2)
    for kind in KINDS:
        damage_a_file(rng, api.server.data_dir / "cache", kind)
    api.server.start()
    assert contents(clone(git, api, "/project/a", "--bare")) == ids(files)


def test_removing_an_import_repo_removes_what_compaction_set_aside(filled, git):
    api, _ = filled
    before = set(api.server.data_dir.glob("objects/git/*/*"))
    publish(git, api, "/third-party/gone", {"large": LARGE})
    api.server.admin("compact")
    repo_id = ok(api.remove_import("/third-party/gone"))["repo_id"]
    assert not list(api.server.data_dir.glob(f"objects/git/{repo_id}/*"))
    assert before <= set(api.server.data_dir.glob("objects/git/*/*"))


def test_scratch_space_whose_lock_was_deleted_is_claimed_again(filled, git):
    api, _ = filled
    clone(git, api, "/project/a", "--bare")
    (owner,) = api.server.data_dir.glob("cache/tmp/*/owner")
    owner.unlink()
    clone(git, api, "/project/a", "--bare")
    api.server.admin("check")  # It clears what dead processes have left.
    assert owner.exists()
