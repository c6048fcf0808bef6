"""A person's real clone, kept in step with the tree that knows its authors."""

from datetime import UTC, datetime, timedelta

from tests.provenance.accuracy.authorship import merged, texts_of


class Clock:
    def __init__(self):
        self.now = datetime(2026, 1, 5, 9, tzinfo=UTC)

    def pass_seconds(self, seconds):
        self.now += timedelta(seconds=seconds)


class Trunk:
    """Stands for the server while the story is made, so that it can be told in any order."""

    def __init__(self, git):
        git("init", "--quiet", "--bare", "trunk.git")
        self.git = type(git)(git.path / "trunk.git")
        self.tree = {}


class Clone:
    def __init__(self, git, name, trunk, clock):
        self.git = git.init(name)
        self.git.environment |= {"GIT_AUTHOR_NAME": name, "GIT_EDITOR": "true"}
        email = f"{name}@example.invalid"
        self.git("config", "user.email", email)
        # The tests' own setting outranks the clone's.
        self.git.environment |= {"GIT_AUTHOR_EMAIL": email, "GIT_COMMITTER_EMAIL": email}
        # Git stops at every file that both sides changed, and the trees say how it is merged.
        (self.git.path / ".git/info").mkdir(exist_ok=True)
        (self.git.path / ".git/info/attributes").write_text("* -merge\n")
        self.tree = {}  # With what is not committed.
        self.drafts = []  # The tree after each change that led to it.
        self._trunk = trunk
        self._clock = clock
        self._base = {}
        self._commits = {}  # The trees of those that are not pushed.

    @property
    def committed(self):
        return [self._base, *self._commits.values()][-1]

    @property
    def is_ahead(self):
        return bool(self._commits)

    def pull(self):
        """Drops whatever was not pushed."""
        self._fetch()
        self.git("reset", "--quiet", "--hard", "trunk")
        self.tree = self._base = self._trunk.tree
        self._commits = {}

    def commit(self, amends=False, part=None):
        tree = part or self.tree
        if texts_of(tree) == texts_of(self.committed):
            return
        if amends := amends and self.is_ahead:
            self._commits.popitem()
        self._stage(tree)
        self._run("commit", "--allow-empty", "--message=Work", *["--amend"] * amends)
        self._commits[self.git.head()] = tree

    def land(self, way):
        """Returns the new tip."""
        self._fetch()
        self.tree = self._on_trunk(self.committed)
        if way == "rebase":
            self._rebase()
        elif way == "merge":
            self._run("merge", "--no-commit", "--no-ff", "trunk", may_stop=True)
            self._conclude("--message=Merge")
        else:
            topic = self.git.head()
            self.git("reset", "--quiet", "--hard", "trunk")
            self._run("merge", "--squash", topic, may_stop=True)
            self._conclude("--no-edit" if way == "squash" else "--message=All of it")
        return self.push()

    def push(self):
        self.git("push", "--quiet", self._trunk.git.path, "HEAD:refs/heads/main")
        self._trunk.tree = self._base = self.tree
        self._commits = {}
        return self.git.head()

    def _rebase(self):
        step = self._run("rebase", "--empty=keep", "trunk", may_stop=True)
        while step.returncode:
            self._stage(self._on_trunk(self._commits[self.git("rev-parse", "REBASE_HEAD")]))
            step = self._run("rebase", "--continue", may_stop=True)
        self._conclude("--message=Settle the rebase")

    def _conclude(self, message):
        self._stage(self.tree)
        self._run("commit", message, may_stop=True)  # There may be nothing to commit.

    def _on_trunk(self, tree):
        return merged(self._base, tree, self._trunk.tree)

    def _fetch(self):
        self.git("fetch", "--quiet", self._trunk.git.path, "main:trunk")

    def _stage(self, tree):
        for path in [*self.git.path.glob("[!.]*/**/*.*")]:
            path.unlink()
        for name, text in texts_of(tree).items():
            (self.git.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.git.path / name).write_text(text)
        self.git("add", "--all")

    def _run(self, *arguments, may_stop=False):
        self._clock.pass_seconds(3)
        now = self._clock.now.isoformat(timespec="seconds")
        finished = self.git.run(*arguments, env={"GIT_AUTHOR_DATE": now, "GIT_COMMITTER_DATE": now})
        assert finished.returncode in (0, int(may_stop)), finished.stderr
        return finished
