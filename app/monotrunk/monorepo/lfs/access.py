"""Who may use LFS at a clone's address. It follows fetching and pushing."""

from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.monorepo.errors import not_found, quoted
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.wire import repository_path


class Admitted(NamedTuple):
    caller: Caller
    directory: str  # Or ImportRepo. It need not exist: objects are sent before the first push.


def as_reader(monorepo: Monorepo, caller: Caller, address: str) -> Admitted:
    return _seeing(monorepo.access.reader(caller), repository_path(address))


def as_locker(monorepo: Monorepo, caller: Caller, address: str) -> Admitted:
    """It may work in a clone of more than it can write, so each file is checked by itself."""
    return _seeing(monorepo.access.writer(caller), repository_path(address))


def as_uploader(monorepo: Monorepo, caller: Caller, address: str) -> Admitted:
    writer, directory = monorepo.access.writer(caller), repository_path(address)
    writer.require(directory)
    return Admitted(writer, directory)


def _seeing(caller: Caller, directory: str) -> Admitted:
    if not caller.may_read(directory):
        raise not_found(f"no repository at {quoted(directory)} that this token may read")
    return Admitted(caller, directory)
