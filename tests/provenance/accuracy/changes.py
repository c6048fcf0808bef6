"""What agents and people do to code. Both do the same things, in the same words."""

import re
from itertools import count
from typing import NamedTuple

from tests.provenance.accuracy import phrases
from tests.provenance.accuracy.authorship import inserted, sections_of, without, written
from tests.provenance.accuracy.phrases import GO, PYTHON, WORDS, filled, language_of

DIRECTORIES = ("billing", "billing/rules", "api", "tests")
_WORD = re.compile(r"[a-z]+|\d+")
_KIND_OF_WORD = {word: words for words in WORDS.values() for word in words}
_NOT_FUNCTIONS = ("imports", "constants")
# How much of a discarded function is written again word for word.
_AGENT_REPEATS, _PERSON_REPEATS = 0.6, 0.3


class Step(NamedTuple):
    """One file as one call of a tool leaves it."""

    key: int
    file: dict
    is_within_a_line: bool = False
    everywhere: tuple[str, str] | None = None  # A word, and the one that replaces it.


class Changes:
    """Each change takes a tree, a file's key and an author, and yields steps."""

    def __init__(self, random):
        self._random = random
        self._keys = count()
        self._discarded = []
        self._weights = {
            self.new_file: 4,
            self._add_function: 24,
            self._add_statement: 20,
            self._add_import: 7,
            self._add_constant: 4,
            self._rewrite_statement: 12,
            self._change_a_word: 12,
            self._replace_a_word_everywhere: 2,
            self._guard_statement: 4,
            self._copy_function: 3,
            self._move_function: 3,
            self._remove_function: 3,
            self.rename_file: 2,
        }

    def any(self, tree, key, author):
        [change] = self._random.choices(list(self._weights), self._weights.values())
        if self._discarded and self._discarded[-1][0] in tree and self._random.random() < 0.5:
            change = self._try_again
        return list(change(tree, key, author))

    def discard(self, tree, kept):
        """Somebody will want these functions after all."""
        for key, file in tree.items():
            for name in self._functions(file) if key in kept else ():
                if name not in kept[key]:
                    self._discarded.append((key, _texts(file[name])))

    def new_file(self, tree, key, author):
        random = self._random
        language, key = random.choice([PYTHON, PYTHON, GO]), next(self._keys)
        imports = [language.opening, *random.sample(language.imports, random.randint(1, 3))]
        file = {
            "path": self._new_path(language),
            "imports": {each: written(each, author, "new file") for each in imports},
            "constants": {},
        }
        for _ in range(random.randint(1, 4)):
            texts = phrases.function(random, language)
            file[next(self._keys)] = self._section(texts, author, "new file")
        yield Step(key, file)

    def rename_file(self, tree, key, author):
        yield Step(key, tree[key] | {"path": self._new_path(language_of(tree[key]["path"]))})

    def _add_function(self, tree, key, author):
        texts = phrases.function(self._random, language_of(tree[key]["path"]))
        yield self._with_function(tree[key], key, self._section(texts, author, "function"))

    def _try_again(self, tree, _, author):
        key, (head, *body, tail) = self._discarded.pop()
        random, language = self._random, language_of(tree[key]["path"])
        share = _AGENT_REPEATS if author else _PERSON_REPEATS
        body = [s if random.random() < share else phrases.statement(random, language) for s in body]
        section = self._section([head, *body, tail], author, "second attempt")
        yield self._with_function(tree[key], key, section)

    def _copy_function(self, tree, key, author):
        file = tree[key]
        _, *body = _texts(file[self._any_function(file)])
        head = phrases.function(self._random, language_of(file["path"]))[0]
        yield self._with_function(file, key, self._section([head, *body], author, "copy"))

    def _move_function(self, tree, key, author):
        file, name = tree[key], self._any_function(tree[key])
        alike = [k for k in tree if language_of(tree[k]["path"]) is language_of(file["path"])]
        if len(self._functions(file)) > 1:
            target, rest = (
                self._random.choice([key, self._random.choice(alike)]),
                without(file, name),
            )
            section = {k: _handled(lines, author, "move") for k, lines in file[name].items()}
            yield Step(key, rest)
            yield self._with_function(rest if target == key else tree[target], target, section)

    def _remove_function(self, tree, key, author):
        if len(self._functions(tree[key])) > 2:
            yield Step(key, without(tree[key], self._any_function(tree[key])))

    def _add_import(self, tree, key, author):
        file = tree[key]
        if (text := self._random.choice(language_of(file["path"]).imports)) not in file["imports"]:
            imports = self._among(file["imports"], text, written(text, author, "import"), 1, 0)
            yield Step(key, file | {"imports": imports})

    def _add_constant(self, tree, key, author):
        file = tree[key]
        lines = written(
            filled(self._random, language_of(file["path"]).constant), author, "constant"
        )
        yield Step(key, file | {"constants": file["constants"] | {next(self._keys): lines}})

    def _add_statement(self, tree, key, author):
        file, name = tree[key], self._any_function(tree[key])
        text = phrases.statement(self._random, language_of(file["path"]))
        lines = written(text, author, "statement")
        yield Step(key, file | {name: self._among(file[name], next(self._keys), lines, 1, 1)})

    def _rewrite_statement(self, tree, key, author):
        file, name, at = self._any_statement(tree[key])
        old = {line.text.strip(): line.authors for line in file[name][at]}
        text = phrases.statement(self._random, language_of(file["path"]))
        # A line that is there both before and after is as much the one's as the other's.
        lines = tuple(
            line._replace(authors=line.authors.union(old.get(line.text.strip(), ())))
            for line in written(text, author, "statement")
        )
        yield Step(key, file | {name: file[name] | {at: lines}})

    def _guard_statement(self, tree, key, author):
        file, name, at = self._any_statement(tree[key])
        language = language_of(file["path"])
        opening, closing = (
            written(language.indent + filled(self._random, text), author, "guard") if text else ()
            for text in self._random.choice(language.guards)
        )
        inner = [
            line._replace(text=phrases.indented(line.text, language))
            for line in _handled(file[name][at], author, "indent")
        ]
        yield Step(key, file | {name: file[name] | {at: (*opening, *inner, *closing)}})

    def _change_a_word(self, tree, key, author):
        file, name, at = self._any_statement(tree[key])
        lines = list(file[name][at])
        found = [
            (number, word)
            for number, line in enumerate(lines)
            for word in _WORD.finditer(line.text)
            if word[0] in _KIND_OF_WORD
        ]
        if found:
            number, word = self._random.choice(found)
            text = word.string[: word.start()] + self._other(word[0]) + word.string[word.end() :]
            [lines[number]] = written(text, author, "word")
            yield Step(key, file | {name: file[name] | {at: tuple(lines)}}, is_within_a_line=True)

    def _replace_a_word_everywhere(self, tree, key, author):
        file, name, at = self._any_statement(tree[key])
        names = re.findall(r"\b[a-z]+_[a-z_]+\b", "\n".join(line.text for line in file[name][at]))
        if not (names := [each for each in names if each.partition("_")[0] in _KIND_OF_WORD]):
            return
        first, _, rest = (old := self._random.choice(names)).partition("_")
        new = f"{self._other(first)}_{rest}"

        def replaced(line):
            text = line.text.replace(old, new)
            return line if text == line.text else written(text, author, "word everywhere")[0]

        sections = {
            name: {at: tuple(map(replaced, lines)) for at, lines in section.items()}
            for name, section in sections_of(file).items()
        }
        yield Step(key, file | sections, everywhere=(old, new))

    def _other(self, word):
        return self._random.choice([each for each in _KIND_OF_WORD[word] if each != word])

    def _new_path(self, language):
        name = filled(self._random, f"<noun>_{next(self._keys)}{language.suffix}")
        return f"{self._random.choice(DIRECTORIES)}/{name}"

    def _section(self, texts, author, made_by):
        return {next(self._keys): written(text, author, made_by) for text in texts}

    def _with_function(self, file, key, section):
        at_the_earliest = len(file) if self._random.random() < 0.5 else 1 + len(_NOT_FUNCTIONS)
        return Step(key, self._among(file, next(self._keys), section, at_the_earliest, 0))

    def _among(self, mapping, key, value, before, after):
        return inserted(mapping, self._random.randint(before, len(mapping) - after), key, value)

    def _functions(self, file):
        return [name for name in sections_of(file) if name not in _NOT_FUNCTIONS]

    def _any_function(self, file):
        """The latest are worked on most."""
        names = sorted(self._functions(file))
        return self._random.choice(names[-2:] if self._random.random() < 0.5 else names)

    def _any_statement(self, file):
        name = self._any_function(file)
        return file, name, self._random.choice(list(file[name])[1:-1])


def _texts(section):
    return ["\n".join(line.text for line in lines) for lines in section.values()]


def _handled(lines, author, how):
    """An agent types out what it moves or indents. A person does not become its author."""
    more = {author} - {None}
    return tuple(line._replace(authors=line.authors | more, made_by=how) for line in lines)
