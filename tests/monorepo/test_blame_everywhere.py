"""`git blame` names the same author for a line in every clone that has it.

Each line starts with the name of its author, so every clone is held to the truth itself.
"""

import random
from posixpath import basename, dirname

import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.blame import authors, files_of
from tests.monorepo.repositories import clone, subjects, unique

PEOPLE = ["ann", "bob", "cy", "di"]
TOPS = ["/project/left", "/project/right"]


class Team:
    """Random work below the tops, seen from whichever directories were ever cloned."""

    def __init__(self, api, git, seed):
        self.api, self.git, self.rng = api, git, random.Random(seed)
        self.observer = git.init(unique())
        self.tips = dict.fromkeys(["/", "/project", *TOPS])
        self.count = 0
        self.taken_from, self.split = {}, set()
        for top in TOPS:
            ok(api.provision(top))
        self.observe()

    def number(self):
        self.count += 1
        return self.count

    def subject(self, file):
        return f"Edit {self.number()} {basename(file)}"

    def note_move(self, source, target):
        """The files of a directory that was split up may come to one place by two ways."""
        names = {basename(each) for each in self.files() if each.startswith(f"{source}/")}
        for parent in [each for each in self.taken_from if f"{each}/".startswith(f"{source}/")]:
            self.split |= self.taken_from[parent]
            self.taken_from[target + parent.removeprefix(source)] = self.taken_from.pop(parent)
        self.taken_from.setdefault(dirname(source), set()).update(names)

    def lines(self, author, count=1):
        return [f"{author} {self.number()} {self.rng.random()}\n" for _ in range(count)]

    def edited(self, text, author):
        lines = text.splitlines(keepends=True)
        place = self.rng.randrange(len(lines) + 1)
        lines[place : place + self.rng.randrange(2)] = self.lines(author)
        return "".join(lines)

    def files(self):
        return [
            f"/{each}" for each in files_of(self.observer, self.tips["/"]) if ".git" not in each
        ]

    def directories(self):
        splits = [file.split("/") for file in self.files()]
        return sorted({"/".join(names[:end]) for names in splits for end in range(4, len(names))})

    def commit(self, repository, file=None):
        """One that changes one file, which is new unless it is given."""
        author = self.rng.choice(PEOPLE)
        if file:
            text = self.edited((repository.path / file).read_text(), author)
        else:
            file = self.rng.choice(["", "a/", "b/", "a/c/"]) + f"f{self.number()}"
            text = "".join(self.lines(author, 4))
        repository.environment["GIT_AUTHOR_NAME"] = author
        repository.commit({file: text}, self.subject(file))
        return file

    def work(self, repository, commits):
        for _ in range(commits):
            files = [each for each in files_of(repository) if ".git" not in each]
            self.commit(repository, self.rng.choice([None, *files, *files][: 2 * len(files) + 1]))

    def branch_and_merge(self, repository):
        back = self.rng.randrange(
            min(3, int(repository("rev-list", "--count", "--first-parent", "@")))
        )
        repository("switch", "--quiet", "--create", side := unique(), f"HEAD~{back}")
        self.commit(repository, self.commit(repository))
        repository("switch", "--quiet", "main")
        self.work(repository, self.rng.randrange(2))
        # Without this, a file added to a directory that has since moved is a conflict.
        repository("-c", "merge.directoryRenames=false", "merge", "--no-ff", "--no-edit", side)

    def checkout(self):
        path = self.rng.choice(self.directories())
        self.tips.setdefault(path)
        return path, clone(self.git, self.api, path)

    def move_a_project_in(self):
        repository = self.git.init(unique())
        for _ in range(3):
            self.commit(repository)
        self.branch_and_merge(repository)
        path = f"{self.rng.choice(TOPS)}/p{self.number()}"
        repository("push", self.api.url(path), "main")
        self.tips[path] = None

    def push(self):
        _, repository = self.checkout()
        self.work(repository, self.rng.choice([1, 2, 4]))
        repository("push")

    def push_a_merge(self):
        _, repository = self.checkout()
        self.branch_and_merge(repository)
        repository("push")

    def push_after_a_pull(self):
        path, repository = self.checkout()
        self.commit(repository)
        self.save(path)
        repository("pull", "--no-rebase", "--no-edit")
        repository("push")

    def save(self, within=""):
        file = self.rng.choice([each for each in self.files() if each.startswith(f"{within}/")])
        author = self.rng.choice(PEOPLE)
        text = self.edited(self.api.text(file), author)
        ok(self.api.save(file, text, self.subject(file), author_username=author))

    def pick_move(self, sources, parents):
        source = self.rng.choice(sources)
        parents = [each for each in parents if not f"{each}/".startswith(f"{source}/")]
        target = f"{self.rng.choice(parents)}/m{self.number()}"
        self.note_move(source, target)
        return source, target

    def move(self):
        directories = self.directories()
        source, target = self.pick_move(directories, directories + TOPS)
        ok(self.api.move(*source.rsplit("/", 1), *target.rsplit("/", 1), author_username="mover"))
        self.tips[target] = None

    def move_back_and_forth(self):
        source = self.rng.choice(self.directories())
        parent, name = source.rsplit("/", 1)
        away = next(top for top in TOPS if not source.startswith(top))
        ok(self.api.move(parent, name, away, passing := f"m{self.number()}"))
        ok(self.api.move(away, passing, parent, name := self.rng.choice([name, passing])))
        self.note_move(source, f"{parent}/{name}")

    def push_a_move(self):
        source, target = self.pick_move(self.directories(), self.directories() + TOPS)
        repository = clone(self.git, self.api, "/project")
        repository("mv", *(each.removeprefix("/project/") for each in (source, target)))
        repository.commit({}, "Move")
        repository("push")
        self.tips[target] = None

    def first_clone(self):
        self.tips.setdefault(self.rng.choice(self.directories()))

    def observe(self):
        """Old clones fast-forward, and each tip has its directory of the root."""
        for path, old in self.tips.items():
            new = self.api.refs(path).get("refs/heads/main")
            if new and new != old:
                self.observer("fetch", self.api.url(path), f"main:refs/seen/{new}")
                self.observer("merge-base", "--is-ancestor", old or new, new)
                self.tips[path] = new
        listed = self.observer("ls-tree", "-rd", "--name-only", self.tips["/"]).split()
        live = sorted({"/", *(f"/{each}" for each in listed)} & self.tips.keys())
        own = self.observer("rev-parse", *(f"{self.tips[path]}:" for path in live))
        assert own == self.observer("rev-parse", *(f"{self.tips['/']}:{p[1:]}" for p in live))
        return live

    def story(self, tip):
        return self.observer("log", "--graph", "--format=%h %an: %s", "--name-status", tip)

    def check_history(self):
        for path in self.observe():
            tip = self.tips[path]
            for file in (each for each in files_of(self.observer, tip) if ".git" not in each):
                lines = authors(self.observer, file, tip)
                assert lines
                assert [(a, text) for a, text in lines if a != text.split()[0]] == [], (
                    f"{file} in {path}:\n{self.story(tip)}"
                )
            edits = [each for each in subjects(self.observer, tip) if each.startswith("Edit")]
            edits = [each for each in edits if each.split()[2] not in self.split]
            assert len(edits) == len(set(edits)), f"{path}:\n{self.story(tip)}"


@pytest.mark.parametrize("seed", range(3))
def test_random_work_keeps_every_line_with_its_author(make_server, git, seed):
    api = Api(make_server({"monorepo": {"max_push_commits": 3}}))
    team = Team(api, git, seed)
    kinds = [team.push, team.push_a_merge, team.push_after_a_pull, team.save, team.first_clone]
    kinds += [team.move, team.move_back_and_forth, team.push_a_move]
    for step in [team.move_a_project_in] * 2 + team.rng.sample(kinds * 2, 2 * len(kinds)):
        step()
        team.observe()
    team.tips |= {each: team.tips.get(each) for each in team.directories()}
    team.check_history()
    team.observer("fsck", "--strict")
    api.server.admin("check")


def by(repository, author, files):
    repository.environment["GIT_AUTHOR_NAME"] = author
    return repository.commit(files, f"By {author}")


def test_a_branch_that_put_a_file_back_keeps_its_merge(trunk, git, place):
    origin = git.init(unique())
    by(origin, "ann", {"dir/a": "one\n", "dir/b": "one\n"})
    origin("switch", "--create", "side")
    by(origin, "bob", {"dir/a": "two\n", "dir/b": "two\n"})
    by(origin, "cy", {"dir/a": "one\n"})
    origin("switch", "main")
    origin("merge", "--no-ff", "--no-edit", "side")
    origin("push", trunk.url(place), "main")
    directory = clone(git, trunk, f"{place}/dir")
    assert [authors(directory, name) for name in "ab"] == [[("ann", "one")], [("bob", "two")]]


def test_a_move_that_also_edits_is_followed(trunk, git, place):
    origin, text = git.init(unique()), "".join(f"line {number}\n" for number in range(20))
    by(origin, "ann", {"old/a": text, "old/b": text[::-1]})
    origin("mv", "old", "new")
    by(origin, "bob", {"new/a": text + "more\n"})
    origin("push", trunk.url(place), "main")
    lines = authors(clone(git, trunk, f"{place}/new"), "a")
    assert [author for author, _ in lines] == ["ann"] * 20 + ["bob"]


def test_a_restored_history_is_not_copied_again(trunk, git, place):
    origin = git.init(unique())
    for author in ("ann", "bob"):
        by(origin, author, {author: f"{author}\n"})
    origin("push", trunk.url(f"{place}/dir"), "main")
    ok(trunk.delete(place, "dir", author_username="cy"))
    by(origin, "di", {"di": "di\n"})
    origin("push", "--push-option=restore", trunk.url(f"{place}/dir"), "main")
    above = clone(git, trunk, place)
    assert [each for each in subjects(above) if "By" in each] == ["By ann", "By bob", "By di"]
    for name in ("ann", "bob", "di"):
        assert authors(above, f"dir/{name}") == [(name, name)]
