"""What `git blame` says, in a form that can be compared between clones."""

import re

_LINE = re.compile(r"^author (.*)$(?s:.*?)^\t(.*)$", re.MULTILINE)


def authors(repository, file, revision="HEAD"):
    """Each line's author and text."""
    return _LINE.findall(repository("blame", "--line-porcelain", revision, "--", file) + "\n")


def files_of(repository, revision="HEAD", directory="."):
    listed = repository("ls-tree", "-r", "-z", revision, "--", directory).split("\0")
    return [each.partition("\t")[2] for each in listed if each[7:11] == "blob"]
