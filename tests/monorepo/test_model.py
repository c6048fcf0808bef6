"""Random mixes of writes, pushes and first clones, checked against a dictionary of files."""

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import blob_id, clone, local, unique
from tests.monorepo.wire import MAIN

# Git sorts "a.b" before the directory "a" but after the file "a".
names = st.sampled_from(["a", "a.b", "c"])
paths = st.lists(names, min_size=1, max_size=3).map(tuple)
picks = st.integers(0, 11)
KEEP = ".gitkeep"


def inside(path, directory):
    return path[: len(directory)] == directory


class Monorepo(RuleBasedStateMachine):
    """Paths are tuples of names below `base`. A `.gitkeep`'s content is not modelled."""

    def __init__(self, api, git):
        super().__init__()
        self.api, self.git = api, git
        self.base = f"/project/{unique()}"
        self.observer = git.init(unique())
        self.files = {("a", "c", "a"): "first", ("c", "a"): "second"}
        for path, content in self.files.items():
            ok(api.create(self.full(path[:-1]), path[-1], content))
        self.tips = {"/": None, "/project": None, self.base: None}

    def full(self, path):
        return "/".join((self.base, *path))

    def directories(self):
        return sorted({path[:depth] for path in self.files for depth in range(len(path))})

    def directory(self, pick):
        return self.directories()[pick % len(self.directories())]

    def entry(self, pick):
        entries = sorted([*self.files, *self.directories()[1:]])
        return entries[pick % len(entries)]

    def is_free(self, path):
        return not any(inside(path, file) or inside(file, path) for file in self.files)

    def take(self, path):
        taken = {file: self.files.pop(file) for file in list(self.files) if inside(file, path)}
        return {file[len(path) :]: content for file, content in taken.items()}

    def keep(self, directory):
        if directory not in self.directories():
            self.files[*directory, KEEP] = None

    @rule(path=paths, is_directory=st.booleans())
    def create(self, path, is_directory):
        content = unique()
        response = self.api.create(
            self.full(path[:-1]), path[-1], content, is_directory=is_directory
        )
        assert response.status_code == (200 if self.is_free(path) else 400), response.text
        if response.is_success and is_directory:
            self.keep(path)
        elif response.is_success:
            self.files[path] = content

    @rule(pick=picks)
    def save(self, pick):
        path = sorted(self.files)[pick % len(self.files)]
        self.files[path] = unique()
        ok(self.api.save(self.full(path), self.files[path]))

    @rule(pick=picks)
    def delete(self, pick):
        path = self.entry(pick)
        ok(self.api.delete(self.full(path[:-1]), path[-1], is_directory=path not in self.files))
        self.take(path)
        self.keep(path[:-1])

    @rule(pick=picks, parent=picks, name=names)
    def move(self, pick, parent, name):
        source, target = self.entry(pick), (*self.directory(parent), name)
        ends = (self.full(source[:-1]), source[-1], self.full(target[:-1]), name)
        response = self.api.move(*ends, is_directory=source not in self.files)
        is_possible = self.is_free(target) and not inside(target, source)
        assert response.status_code == (200 if is_possible else 400), response.text
        if is_possible:
            self.files |= {target + rest: content for rest, content in self.take(source).items()}
            self.keep(source[:-1])

    @rule(pick=picks)
    def first_clone(self, pick):
        self.tips.setdefault(self.full(self.directory(pick)), None)

    @rule(pick=picks, written=st.lists(paths, min_size=1, max_size=3))
    def push(self, pick, written):
        """One commit for each file, which replaces whatever is in its way."""
        directory = self.directory(pick)
        repository = clone(self.git, self.api, self.full(directory))
        for relative in written:
            for depth in range(1, len(relative) + 1):
                blocker = directory + relative[:depth]
                if (blocker in self.files or depth == len(relative)) and self.take(blocker):
                    repository("rm", "-r", "--quiet", "/".join(relative[:depth]))
            self.files[directory + relative] = content = unique()
            repository.commit({"/".join(relative): content})
        repository("push")
        assert self.api.tip(self.full(directory)) == repository.head()
        self.tips.setdefault(self.full(directory), None)

    @rule(path=paths)
    def push_a_new_path(self, path):
        content = unique()
        if self.is_free(path):
            local(self.git, {"a/c": content})("push", self.api.url(self.full(path)), "main")
            self.files[*path, "a", "c"] = content
            self.tips[self.full(path)] = None  # The one write that may start a history anew.

    @invariant()
    def views_agree_and_clones_fast_forward(self):
        existing = {"/", "/project", *map(self.full, self.directories())}
        for path, old in self.tips.items():
            if path not in existing:
                assert MAIN.encode() + b"\n" not in self.api.info_refs(path).content
            elif (new := self.api.tip(path)) != old:
                self.observer("fetch", self.api.url(path), f"main:refs/seen/{new}")
                self.observer("merge-base", "--is-ancestor", old or new, new)
                self.tips[path] = new

        root, live = self.tips["/"], sorted(existing & self.tips.keys())
        own = self.observer("rev-parse", *(f"{self.tips[path]}:" for path in live))
        assert own == self.observer("rev-parse", *(f"{root}:{path[1:]}" for path in live))

        listed = self.observer("ls-tree", "-r", f"{root}:{self.base[1:]}").splitlines()
        found = {tuple(path.split("/")): oid for _, _, oid, path in map(str.split, listed)}
        assert found.keys() == self.files.keys()
        for path, content in self.files.items():
            assert content is None or found[path] == blob_id(content.encode())
        assert set(self.api.names(self.base)) == {path[0] for path in self.files}

    def teardown(self):
        self.observer("fsck", "--strict")


def test_the_monorepo_behaves_like_a_dictionary_of_files(make_server, git):
    api = Api(make_server())
    run_state_machine_as_test(
        seed(1)(lambda: Monorepo(api, git)),
        settings=settings(
            max_examples=5,
            stateful_step_count=20,
            deadline=None,
            database=None,
            phases=["generate"],
            suppress_health_check=list(HealthCheck),
        ),
    )
