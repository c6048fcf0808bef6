"""Reading a public key's file, so that nothing else is ever sent in its place."""

import re
from typing import BinaryIO

from monotrunk.errors import UserError

_MAX_BYTES = 64 * 1024
_PUBLIC_KEY = re.compile(r"(ssh|ecdsa|sk)-\S+ AAAA\S+( .*)?")


def read_public_key(file: BinaryIO) -> str:
    text = file.read(_MAX_BYTES).decode("utf-8-sig", errors="replace")
    if "PRIVATE KEY" in text or text.startswith("PuTTY"):
        raise UserError("That is a private key, which stays with you; give its .pub file.")
    lines = [" ".join(words) for words in map(str.split, text.splitlines()) if words]
    if len(lines) != 1 or not _PUBLIC_KEY.fullmatch(lines[0]):
        raise UserError(
            "Expected one public key in OpenSSH's format and in UTF-8, as in ~/.ssh/id_ed25519.pub."
        )
    return lines[0]
