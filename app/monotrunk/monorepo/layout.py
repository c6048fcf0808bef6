"""What the configured roots and import dir allow where."""

from dataclasses import dataclass

from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, import_path_invalid, path_invalid, quoted
from monotrunk.web.errors import ApiError


@dataclass(frozen=True)
class Layout:
    roots: tuple[str, ...]
    import_dir: str

    def is_under_a_root(self, path: str) -> bool:
        return path.split("/")[1] in self.roots

    def is_in_imports(self, path: str) -> bool:
        return paths.is_within(path, self.import_dir)

    def can_have_tip(self, path: str) -> bool:
        """Not where a push could reach a mount point, other than the root, which takes none."""
        holds_imports = path != paths.ROOT and paths.is_within(self.import_dir, path)
        return not (holds_imports or self.is_in_imports(path))

    def guard_written(self, path: str, *, is_file: bool = False) -> None:
        """A file above the import dir would block every mount, and could never be removed."""
        if not self.can_have_tip(path) if is_file else self.is_in_imports(path):
            raise self.not_allowed(path)

    def guard_removed(self, path: str) -> None:
        if not self.can_have_tip(path):
            raise self.not_allowed(path)

    def check_new_directory(self, path: str) -> None:
        self.guard_written(path)
        if path == paths.ROOT:
            raise path_invalid(path, "the monorepo root cannot be created")
        if not self.is_under_a_root(path):
            raise self.not_allowed(path)

    def check_import_path(self, path: str) -> None:
        if path == self.import_dir:
            raise import_path_invalid(
                path,
                "the ImportRepo directory itself is not an ImportRepo; push to a path below it",
            )
        if not self.is_in_imports(path):
            raise import_path_invalid(
                path, f"an ImportRepo path must lie strictly below {quoted(self.import_dir)}"
            )

    def not_allowed(self, path: str) -> ApiError:
        roots = ", ".join(f"/{root}" for root in sorted(self.roots))
        return bad_request(
            f"MONO_PATH_NOT_ALLOWED: cannot create {quoted(path)}: new paths must be under one of "
            f"the monorepo roots ({roots}); paths under {quoted(self.import_dir)} are ImportRepos, "
            "created by pushing a repository to them"
        )
