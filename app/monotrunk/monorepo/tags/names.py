"""Which names a tag may have."""

import re

from monotrunk.git.names import is_ref_name, unstorable_ref_fault
from monotrunk.monorepo import paths
from monotrunk.monorepo.tags.records import REF_PREFIX

_MAX_BYTES = 255
_BAD_CHARACTER = re.compile(r"[ ~^:?*\[\\\x00-\x1f\x7f-\x9f]")


def tag_name_fault(name: str) -> str | None:
    if not name:
        return "Tag name must not be empty"
    if len(name.encode()) > _MAX_BYTES:
        return "Tag name is too long"
    if ".." in name or "@{" in name:
        return "Tag name contains reserved sequence '..' or '@{'"
    if "//" in name:
        return "Tag name must not contain '//'"
    if name.endswith(".lock"):
        return "Tag name must not end with '.lock'"
    if bad := _BAD_CHARACTER.search(name):
        if paths.CONTROL.match(bad[0]):
            return "Tag name contains invalid control characters"
        return f"Tag name '{name}' contains forbidden character '{bad[0]}'"
    # A tag called "list" could not be read back: that URL lists tags.
    if name == "list" or not is_ref_name(REF_PREFIX + name):
        return f"Tag name '{name}' is not a valid Git tag name"
    if fault := unstorable_ref_fault(REF_PREFIX + name):
        return f"Tag name is too long: {fault}"
    return None
