"""A backup's directory. `contract/schemas/backup.yaml` describes what is in it."""

import asyncio
import hashlib
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, Final

import orjson
import yaml
from jsonschema import Draft202012Validator

from monotrunk.data_files import CONTRACT
from monotrunk.errors import UserError
from monotrunk.storage.objects.local import flush_to_disk
from monotrunk_models.backup import BackupManifest, BackupObject

FORMAT: Final = 1


class DamagedBackup(UserError):
    def __init__(self, file: Path) -> None:
        super().__init__(f"The backup is damaged: {file} is not as it was written; use another.")


class Archive:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.manifest_file = directory / "manifest.json"
        self.checksum_file = directory / "manifest.sha256"
        self.index_file = directory / "objects.jsonl"
        self.table_directory = directory / "tables"

    def table_file(self, name: str) -> Path:
        return self.table_directory / f"{name}.zst"

    def object_file(self, key: str) -> Path:
        return self.directory / "objects" / key

    def create(self) -> None:
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(self.directory.iterdir()):
            raise UserError(f"{self.directory} is not empty; name a new directory for the backup.")

    async def seal(self, manifest: BackupManifest) -> None:
        """Makes the backup whole: the manifest reaches the disk after everything it describes."""
        text = orjson.dumps(manifest, option=orjson.OPT_INDENT_2)
        async with new_file(self.checksum_file) as file:
            file.write(_checksum_line(text))
        for directory, _, _ in os.walk(self.directory):
            flush_to_disk(Path(directory))
        async with new_file(self.manifest_file) as file:
            file.write(text)
        flush_to_disk(self.directory)
        flush_to_disk(self.directory.parent)

    def read_manifest(self) -> BackupManifest:
        """The manifest, once the tables and the index of objects are known to match it."""
        if not self.manifest_file.exists():
            raise UserError(f"{self.directory} is not a finished backup: it has no manifest.json.")
        text = self.manifest_file.read_bytes()
        document = _parse(self.manifest_file, text)
        if document.get("format") != FORMAT:
            raise UserError("The backup is in a format that this release lacks; upgrade monotrunk.")
        is_unchanged = self.checksum_file.read_bytes() == _checksum_line(text)
        if not (is_unchanged and _validator("BackupManifest").is_valid(document)):
            raise DamagedBackup(self.manifest_file)
        manifest: BackupManifest = document
        expected = {self.table_file(table["name"]): table["sha256"] for table in manifest["tables"]}
        for file, sha256 in (expected | {self.index_file: manifest["objects_sha256"]}).items():
            if sha256_of(file) != sha256:
                raise DamagedBackup(file)
        return manifest

    def objects(self) -> Iterator[BackupObject]:
        with self.index_file.open("rb") as lines:
            for line in lines:
                entry = _parse(self.index_file, line)
                if not _validator("BackupObject").is_valid(entry):
                    raise DamagedBackup(self.index_file)
                yield entry


@asynccontextmanager
async def new_file(path: Path) -> AsyncIterator[BinaryIO]:
    """A file that is on the disk once the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with disk_faults(path), path.open("xb") as file:
        yield file
        file.flush()
        await asyncio.to_thread(os.fsync, file.fileno())


@contextmanager
def disk_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksum_line(manifest: bytes) -> bytes:
    return f"{hashlib.sha256(manifest).hexdigest()}  manifest.json\n".encode()


def _parse(file: Path, text: bytes) -> Any:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise DamagedBackup(file) from None
    if not isinstance(document, dict):
        raise DamagedBackup(file)
    return document


@cache
def _validator(name: str) -> Draft202012Validator:
    schema = yaml.safe_load((CONTRACT / "schemas" / "backup.yaml").read_bytes())
    return Draft202012Validator(schema | {"$ref": f"#/$defs/{name}"})
