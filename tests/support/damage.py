"""What a bad disk, a careless operator or another program may do to a file."""

import os
import shutil
from contextlib import suppress


def _overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def zero_a_block(rng, file, others):
    size = file.stat().st_size
    offset = rng.randrange(size or 1)
    _overwrite(file, offset, bytes(min(512, size - offset)))


def zero_all(rng, file, others):
    _overwrite(file, 0, bytes(file.stat().st_size))


def flip_a_bit(rng, file, others):
    if content := file.read_bytes():
        offset = rng.randrange(len(content))
        _overwrite(file, offset, bytes([content[offset] ^ 1 << rng.randrange(8)]))


def flip_a_bit_and_keep_the_time(rng, file, others):
    before = file.stat()
    flip_a_bit(rng, file, others)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut_short(rng, file, others):
    os.truncate(file, rng.randrange(file.stat().st_size or 1))


def append(rng, file, others):
    _overwrite(file, file.stat().st_size, rng.randbytes(40))


def delete(rng, file, others):
    file.unlink()


def delete_its_directory(rng, file, others):
    shutil.rmtree(file.parent)


def make_it_a_directory(rng, file, others):
    file.unlink()
    file.mkdir()


def make_its_directory_a_file(rng, file, others):
    shutil.rmtree(file.parent)
    file.parent.write_text("a file")


def add_a_stranger(rng, file, others):
    name = rng.choice(["pack-x.idx", "multi-pack-index", "pack-0-9-00.idx", "9x", ".DS_Store"])
    (rng.choice(file.parents[:2]) / name).write_bytes(rng.randbytes(100))


def copy_another_over_it(rng, file, others):
    """With its siblings, so that a pack and its indexes still agree with each other."""
    other = rng.choice([each for each in others if each.suffix == file.suffix])
    for source in other.parent.glob(f"{other.stem}.*"):
        file.with_suffix(source.suffix).write_bytes(source.read_bytes())


KINDS = [
    zero_a_block,
    zero_all,
    flip_a_bit,
    flip_a_bit_and_keep_the_time,
    cut_short,
    append,
    delete,
    delete_its_directory,
    make_it_a_directory,
    make_its_directory_a_file,
    add_a_stranger,
    copy_another_over_it,
]


def damage_a_file(rng, directory, kind=None):
    """Says what it did. The server may remove the file first, and then nothing happens."""
    kind = kind or rng.choice(KINDS)
    with suppress(OSError, IndexError):
        files = sorted(each for each in directory.rglob("*") if each.is_file())
        file = rng.choice(files)
        kind(rng, file, files)
        return f"{kind.__name__} {file.relative_to(directory)}"
    return None
