"""Files whose every line knows who wrote it. Nothing here compares text to find that out.

A tree maps keys to files, a file to sections (imports, constants or a function), and a section to
statements, which are tuples of lines. A file also has its `path`. None is changed in place.
"""

from typing import NamedTuple


class Prompt(NamedTuple):
    agent: str
    session: str
    text: str


class Line(NamedTuple):
    text: str
    # Prompts, and None for a person. Several if one wrote it and another moved or indented it.
    authors: frozenset
    made_by: str  # The kind of change, to tell what goes wrong.


def written(text, author, made_by):
    return tuple(Line(line, frozenset([author]), made_by) for line in text.split("\n"))


def sections_of(file):
    return {key: section for key, section in file.items() if key != "path"}


def lines_of(file):
    sections = sections_of(file).values()
    return [line for section in sections for lines in section.values() for line in lines]


def text_of(file):
    return "".join(f"{line.text}\n" for line in lines_of(file))


def texts_of(tree):
    return {file["path"]: text_of(file) for file in tree.values()}


def inserted(mapping, position, key, value):
    items = list(mapping.items())
    return dict([*items[:position], (key, value), *items[position:]])


def without(mapping, key):
    return {other: value for other, value in mapping.items() if other != key}


def merged(base, ours, theirs):
    """Of a statement that both changed, theirs stays. What either removed is gone."""
    if theirs == base:
        return ours
    if ours == base or not isinstance(ours, dict):
        return theirs
    base = base or {}
    result = {
        key: merged(base.get(key), ours[key], value) if key in ours else value
        for key, value in theirs.items()
        if key in ours or key not in base
    }
    position = 0
    for key, value in ours.items():
        if key not in base and key not in theirs:
            result = inserted(result, position, key, value)
        if key in result:
            position = list(result).index(key) + 1
    return result
