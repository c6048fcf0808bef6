"""What a mask looks like, and how masked bytes compare."""

import re

MASK = b"*"
# One asterisk is ordinary text, and one character is no secret.
SHORTEST_MASK = 2
# At either end of a piece, the rest of a mask may lie in the next piece.
_WILDCARD = re.compile(rb"\*\*+|\A\*|\*\Z")


def agree(one: bytes, other: bytes) -> bool:
    """Whether they are equal, taking a mask on either side for whatever the other side has."""
    if one == other or len(one) != len(other):
        return one == other
    left, right = bytearray(one), bytearray(other)
    for side in (one, other):
        for mask in _WILDCARD.finditer(side):
            left[mask.start() : mask.end()] = right[mask.start() : mask.end()] = mask[0]
    return left == right
