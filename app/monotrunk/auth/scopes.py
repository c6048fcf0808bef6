"""Sets of directories. Each is `/` or `/a/b`, and matches whole components."""

from collections.abc import Iterable


def is_covered(path: str, scopes: Iterable[str]) -> bool:
    return any(each in ("/", path) or path.startswith(f"{each}/") for each in scopes)


def outermost(scopes: Iterable[str]) -> tuple[str, ...]:
    """The same directories, sorted, and with none that is within another."""
    kept: list[str] = []
    for scope in sorted(scopes):
        if not is_covered(scope, kept):
            kept.append(scope)
    return tuple(kept)
