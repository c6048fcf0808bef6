import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monotrunk.git import names
from monotrunk.monorepo import paths
from monotrunk.web.errors import ApiError

PARTS = ["/", "/", "a", "_", ".", "..", "-", "git", ".git", "git~1", "gi7eba~9", ".gitmodules"]
PARTS += ["\\", "\n", " ", "é", "\u200c", "a" * 250, "/a" * 127]
texts = st.lists(st.sampled_from(PARTS), max_size=5).map("".join)


def verdict(parent, name, is_directory):
    try:
        return paths.new_entry_path(parent, name, is_directory=is_directory)
    except ApiError as refusal:
        return refusal.message


@given(st.sampled_from(["", "/", "/a"]), texts, texts, st.booleans())
def test_the_shortcuts_for_plain_paths_change_no_verdict(start, parent, name, is_directory):
    quick = verdict(start + parent, name, is_directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "_SHORT", -1)
        patch.setattr(names, "_ORDINARY", re.compile("(?!)"))
        assert verdict(start + parent, name, is_directory) == quick
