"""Lines that Git's diff has carried from one block into another, because they are alike in both.

Blocks are told by their indentation, which needs no knowledge of a language's strings and comments.
Lines are numbered from 1, and only some of a file's may have been blamed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from monotrunk.provenance.reading.accounts import ClaimedLine
from monotrunk.transcripts.line_keys import is_telling

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_MAX_STRAY_LINES = 4
_MAX_DOUBLED_LINES = 12

LineWriter = tuple[str, int | None]  # A commit, and an edit that may be shown.


def stray_boilerplate(
    lines: Sequence[str], claims: Mapping[int, ClaimedLine | None]
) -> Iterator[int]:
    """The few lines that an edit has in an outermost block, if they were torn from a longer run
    and all recur in the file."""
    counts = Counter(map(str.strip, lines))
    heads = [n for n, line in enumerate(lines, 1) if line[:1].strip() and line[0] not in _CLOSING]
    for head, end in pairwise([*heads, len(lines) + 1]):
        if end == head + 1 or not all(number in claims for number in range(head, end)):
            continue
        shares: dict[int, dict[int, ClaimedLine]] = defaultdict(dict)
        for number in range(head, end):
            if (claim := claims[number]) and is_telling(lines[number - 1]):
                shares[claim.edit][number] = claim
        for share in shares.values():
            is_slight = head not in share and len(share) <= _MAX_STRAY_LINES
            is_common = is_slight and all(counts[lines[n - 1].strip()] > 1 for n in share)
            if is_common and (share[min(share)].runs_on(-1) or share[max(share)].runs_on(1)):
                yield from share


def doubled_lines(lines: Sequence[str], writers: Mapping[int, LineWriter]) -> set[int]:
    """Lines that stand twice in a row, from two writers. No diff can say which are whose."""
    doubled = set()
    places: dict[str, list[int]] = defaultdict(list)
    followed_to: dict[int, int] = {}  # By distance.
    for at, line in enumerate(lines):
        if not is_telling(line):
            continue
        for earlier in places[line][-_MAX_DOUBLED_LINES:]:
            distance = at - earlier
            if distance <= _MAX_DOUBLED_LINES and at >= followed_to.get(distance, 0):
                start, end = at, at + 1
                while start > distance and lines[start - 1] == lines[start - 1 - distance]:
                    start -= 1
                while end < len(lines) and lines[end] == lines[end - distance]:
                    end += 1
                followed_to[distance] = end
                for number in range(start + 1, end + 1) if end - start >= distance else ():
                    one, other = writers.get(number - distance), writers.get(number)
                    if one and other and one[1] != other[1]:
                        doubled |= {number - distance, number}
        places[line].append(at)
    return doubled


def stray_brackets(
    lines: Sequence[str],
    writers: Mapping[int, LineWriter],
    claims: Mapping[int, ClaimedLine | None],
) -> dict[int, int]:
    """Closing brackets that belong with the lines that open them.

    They do not if that line alone was changed later, in a block that has their writer's words.
    """
    strays = {}
    outline: list[tuple[int, int]] = []  # Indentations, rising, and the last line that had each.
    last_words: dict[LineWriter, int] = {}
    for number, line in enumerate(lines, 1):
        if not (text := line.lstrip()):
            continue
        depth, level = len(line) - len(text), None
        while outline and outline[-1][0] >= depth:
            level = outline.pop()
        outline.append((depth, number))
        if number not in writers:
            continue
        if is_telling(text):
            last_words[writers[number]] = number
        elif text.startswith(_CLOSING) and level and level[0] == depth:
            opener = level[1]
            is_open = opener in writers and lines[opener - 1].rstrip().endswith(_OPENING)
            if is_open and writers[opener] != writers[number]:
                claim, is_same_commit = claims[opener], writers[opener][0] == writers[number][0]
                wrote_block = claim.has_company() if claim else is_same_commit
                if wrote_block or last_words.get(writers[number], 0) < opener:
                    strays[number] = opener
    return strays
