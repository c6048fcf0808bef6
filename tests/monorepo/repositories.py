"""Builds the repositories that tests push, and reads what they clone."""

import hashlib
import re
import uuid

IDENTITY = "Test <test@example.invalid> 1700000000 +0000"


def unique():
    return f"t{uuid.uuid4().hex[:10]}"


def blob_id(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def local(git, files):
    repository = git.init(unique())
    repository.commit(files, "Start")
    return repository


def publish(git, api, path, files):
    """A new repository with one commit, pushed to `path`, which is its `origin`."""
    repository = local(git, files)
    repository("remote", "add", "origin", api.url(path))
    repository("push", "--set-upstream", "origin", "main")
    return repository


def clone(git, api, path, *options):
    return git.clone(api.url(path), unique(), *options)


def refused_push(repository, *arguments):
    """What Git tells the user about a push that has to fail."""
    finished = repository.run("push", *arguments)
    assert finished.returncode != 0, finished.stderr
    return finished.stderr


def propose(repository, branch, *options, remote="origin"):
    """Pushes HEAD in the Review form, and returns the link on the `remote:` line."""
    finished = repository.run("push", *options, remote, f"HEAD:refs/heads/{branch}")
    assert finished.returncode == 0, finished.stderr
    return re.search(r"^remote: .*?\b([A-Z0-9]{8})\b", finished.stderr, re.MULTILINE)[1]


def write_object(repository, kind, body):
    """Stores any bytes as an object, however malformed."""
    arguments = ("hash-object", "-w", "--literally", "-t", kind, "--stdin")
    return repository.run(*arguments, input=body, text=False).stdout.decode().strip()


def write_tree(repository, *entries):
    """`entries` are (mode, name as bytes, id), stored in the order given."""
    rows = (b"%s %s\0%s" % (mode.encode(), name, bytes.fromhex(oid)) for mode, name, oid in entries)
    return write_object(repository, "tree", b"".join(rows))


def write_commit(repository, tree, *parents, author=IDENTITY, headers="", message="Craft\n"):
    lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents)]
    lines += [f"author {author}", f"committer {IDENTITY}"]
    text = "\n".join(lines) + f"\n{headers}\n{message}"
    return write_object(repository, "commit", text.encode(errors="surrogateescape"))


def grow(repository, count, merge_every=0):
    """Adds `count` first-parent commits to `main`, each changing one of ten directories."""
    stream = []

    def commit(branch, mark, parents, path):
        stream.append(f"commit refs/heads/{branch}\nmark :{mark}")
        stream.append(f"committer Test <test@example.invalid> {1700000000 + mark} +0100")
        stream.append(f"data <<END\nChange {path} ({mark})\nEND")
        stream.extend(map(" ".join, zip(("from", "merge"), parents, strict=False)))
        stream.append(f"M 100644 inline {path}\ndata <<END\n{salt} {mark}\nEND")

    salt, previous = unique(), repository.head()
    for number in range(1, count + 1):
        parents = [previous]
        if merge_every and number % merge_every == 0:
            commit("side", count + number, [previous], "side.txt")
            parents.append(f":{count + number}")
        commit("main", number, parents, f"dir{number % 10}/file{number % 7}.txt")
        previous = f":{number}"
    repository("fast-import", "--quiet", input="\n".join(stream) + "\n")
    repository("reset", "--quiet", "--hard", "main")
    return repository.head()


def subjects(repository, revisions="HEAD"):
    """Oldest first."""
    return repository("log", "--reverse", "--format=%s", revisions).splitlines()


def all_refs(repository):
    listed = repository("for-each-ref", "--format=%(refname) %(objectname)")
    return dict(line.split() for line in listed.splitlines())
