"""The one principal, and what its token grants."""

from dataclasses import dataclass

from monotrunk.auth.scopes import is_covered
from monotrunk.web.errors import ApiError


@dataclass(frozen=True)
class Caller:
    """Anonymous, unless made by the keyring.

    Each feature's `access` module admits a caller before its scopes are asked about.
    """

    name: str = "anonymous"
    uses_code: bool = False  # Whether its token counts for Git and the monorepo's API.
    uses_sessions: bool = False  # Whether its token counts for capture.
    paths: tuple[str, ...] = ("/",)  # The directories that it may write.
    read: tuple[str, ...] = ("/",)  # Those that it may read. None of them is within another.
    is_scoped: bool = True  # Whether `paths` limit what it was admitted for.
    prefixes: tuple[str, ...] = ()  # The repos of its sessions, with a slash at each end.
    read_all: bool = False
    token_id: int | None = None  # Of an issued token.
    is_admin: bool = False
    is_delegated: bool = False  # Whether a holder who is no admin issued its token.

    @property
    def has_token(self) -> bool:
        return self.uses_code or self.uses_sessions

    @property
    def is_confined(self) -> bool:
        return "/" not in self.read

    def may_read(self, path: str) -> bool:
        """Takes a path from the root. To every reader, `..` is an ordinary name."""
        return is_covered(path, self.read)

    def leads_to_a_scope(self, path: str) -> bool:
        return any(each.startswith(f"{path.removesuffix('/')}/") for each in self.read)

    def covers(self, path: str) -> bool:
        """`..` is not resolved here: every route refuses it before it touches data."""
        if not self.is_scoped:
            return True
        prefix = f"/{path.removeprefix('/')}/"
        return any(prefix.startswith(f"{each.removesuffix('/')}/") for each in self.paths)

    def require(self, *written: str) -> None:
        for path in written:
            if not self.covers(path):
                raise not_covered(path)

    def covers_repo(self, repo_id: str) -> bool:
        return f"{repo_id}/".startswith(self.prefixes)

    @property
    def readable_producer(self) -> str | None:
        """The one producer whose sessions this caller reads, or None for every producer."""
        return None if self.read_all else self.name

    @property
    def readable_uploader(self) -> int | None:
        """The one token whose sessions this caller reads and writes, or None for any token."""
        return self.token_id if self.is_delegated and not self.read_all else None


ANONYMOUS = Caller()


def not_covered(path: str) -> ApiError:
    return ApiError(403, f"token is not authorized for path {path or '/'}")
