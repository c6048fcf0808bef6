"""The measurements, by the names that select them. Each sets up servers of its own."""

from collections.abc import Callable, Iterator

from tools.benchmark.bench import Bench
from tools.benchmark.results import Result
from tools.benchmark.rows import (
    access,
    api,
    capture,
    code_search,
    commit,
    feed,
    git,
    history,
    hook,
    interference,
    lfs,
    moving_in,
    pages,
    provenance,
    scale,
    ssh,
    sync,
)

Row = Callable[[Bench], Iterator[Result]]

ROWS: dict[str, Row] = {
    "create": api.create,
    "commit": commit.five_files,
    "tree": api.tree,
    "small-file": api.small_file,
    "tag": api.tag,
    "wide-directory": api.wide_directory,
    "clone": git.clone,
    "repeated-clone": git.repeated_clone,
    "history": git.history,
    "first-clone": git.first_clone,
    "move-in": moving_in.move_in,
    "push": git.push,
    "ssh": ssh.clone,
    "lfs": lfs.large_object,
    "code-search": code_search.code_search,
    "read-history": history.read_history,
    "issued-token": access.issued_token,
    "confined-clone": access.confined_clone,
    "feed": feed.delay,
    "followers": feed.followers,
    "events": capture.events,
    "blob": capture.blob,
    "sync": sync.sync,
    "hook": hook.hook,
    "prompt-blame": provenance.blame,
    "session-search": provenance.search,
    "while-indexing": provenance.while_indexing,
    "pages": pages.pages,
    "large-pages": pages.large_pages,
    "busy-reads": interference.busy_reads,
    "scale": scale.scale,
}
