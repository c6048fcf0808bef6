"""From a name that a person types to a file or a commit, here or on the server."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path

from monotrunk.client.clones import remote_urls, repo_of_remote
from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.client.provenance.work_tree import WorkTree
from monotrunk.client.terminal import one_line
from monotrunk.errors import UserError


@dataclass(frozen=True, slots=True)
class ServerClone:
    tree: WorkTree
    repo: str

    @classmethod
    def holding(cls, directory: Path, api: ProvenanceApi) -> "ServerClone":
        if not (tree := WorkTree.holding(directory)):
            raise UserError(
                f"{one_line(str(directory))} is in no Git clone; go to one, "
                "or give a file by its monorepo path, such as /project/pay/tax.py."
            )
        for remote in remote_urls(str(tree.root)):
            if repo := repo_of_remote(remote, api.server):
                return cls(tree, repo)
        server = api.server.copy_with(userinfo=b"")
        raise UserError(
            f"The clone at {one_line(str(tree.root))} has no remote on {server}; "
            "name its server with --server, or log in to it with `monotrunk login URL`. "
            "For an SSH remote, add --ssh to the login."
        )

    def monorepo_path(self, path: str) -> str:
        return posixpath.join(self.repo, path)


def local_file(name: str) -> Path | None:
    """None for a monorepo path, which is an absolute one that this machine does not have."""
    if os.path.isfile(name):  # noqa: PTH113
        return Path(name).resolve()
    if os.path.isdir(name):  # noqa: PTH112
        raise UserError(f"{one_line(name)} is a directory; give a file.")
    if not name.startswith("/"):
        raise UserError(f"There is no file {one_line(name)} here.")
    return None
