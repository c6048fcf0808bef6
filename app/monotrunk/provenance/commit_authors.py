"""The addresses of those who had a hand in a commit."""

import re

from monotrunk.git.objects import Commit, Signature

# A trailer, or an author as `git merge --squash` lists them.
_CREDITED = re.compile(rb"^(?:Co-authored-by|Author): [^<\n]*<([^>\n]*)>", re.MULTILINE | re.I)


def addresses_of(commit: Commit) -> frozenset[str]:
    """In lower case. Empty for an API write that named nobody."""
    said = commit.description
    found = {said.author.email, said.committer.email, *_CREDITED.findall(said.message)}
    found -= {b"", Signature.server().email}
    return frozenset(each.decode(errors="replace").lower() for each in found)
