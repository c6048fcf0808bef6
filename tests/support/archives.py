"""Reading an archive that was downloaded."""

import io
import tarfile
import zipfile


def unpacked(archive):
    """The content of each file and the target of each link, by name. Directories hold nothing."""
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            return {name.rstrip("/"): files.read(name) for name in files.namelist()}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as files:
        return {
            each.name: files.extractfile(each).read() if each.isfile() else each.linkname.encode()
            for each in files
        }
