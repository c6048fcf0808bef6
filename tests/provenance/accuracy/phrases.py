"""Invents Python and Go from few words, so that different authors often write the same line."""

import re
from typing import NamedTuple

NOUNS = (
    *("account", "batch", "cart", "charge", "coupon", "customer", "entry", "event", "invoice"),
    *("item", "job", "ledger", "order", "payment", "plan", "refund", "report", "user"),
)
FIELDS = (
    *("amount", "balance", "code", "count", "currency", "email", "key", "limit", "name"),
    *("owner", "price", "region", "status", "total"),
)
VERBS = (
    *("apply", "build", "cancel", "check", "fetch", "find", "load", "merge", "parse", "render"),
    *("save", "send", "sync", "update"),
)
NUMBERS = ("1", "2", "5", "10", "30", "60", "100", "500")
WORDS = {"noun": NOUNS, "field": FIELDS, "verb": VERBS, "number": NUMBERS}

_SLOT = re.compile(r"<([a-z]+)(\d?)>")
_BOILERPLATE_SHARE = 0.25


class Language(NamedTuple):
    suffix: str
    indent: str
    opening: str
    imports: tuple[str, ...]
    constant: str
    heads: tuple[str, ...]
    statements: tuple[str, ...]
    boilerplate: tuple[str, ...]
    tails: tuple[str, ...]
    guards: tuple[tuple[str, str], ...]
    stock_functions: tuple[tuple[str, ...], ...]


# Some are written as a formatter would not leave them: too long, broken early, or oddly quoted.
PYTHON = Language(
    ".py",
    "    ",
    "from __future__ import annotations",
    (
        *("import json", "import logging", "import os", "import re", "import time"),
        *("from collections import defaultdict", "from datetime import datetime, timezone"),
        *("from decimal import Decimal", "from pathlib import Path", "from typing import Any"),
    ),
    "<field>_<noun> = <number>",
    (
        "\n\ndef <verb>_<noun>(<noun>, <field>):",
        "\n\ndef <verb>_<noun>_<field>(db, <noun>_id):\n"
        '    """<verb> the <field> of one <noun>."""',
        "\n\n@retry(times=<number>)\ndef <verb>_<noun>s(db, <field>=None):",
        "\n\ndef test_<verb>_<noun>_without_<field>(client, db):",
        "\n\ndef <verb>_<noun>_for_<noun2>(db: Database, <noun>: dict[str, Any], <noun2>_id: int,"
        " <field>: str | None = None) -> dict[str, Any]:",
    ),
    (
        "<field> = <noun>.<field>",
        "<field> += <number>",
        "<noun> = <verb>_<noun>(db, <noun>_id)",
        "<noun>.<field> = <noun2>['<field2>']",
        "assert <noun>.<field> == <number>",
        "if <noun> is None:\n    raise NotFound('no such <noun>')",
        "if not <noun>.<field>:\n    return None",
        "if <noun>.<field> > <number> and <noun2>.<field2> is not None and not <noun3>.is_<verb>ed"
        " and <field3> in allowed:\n    <verb2>_<noun2>(<noun2>)",
        "for <noun> in <noun>s:\n    if <noun>.<field> is None:\n        continue\n"
        "    <field2> += <noun>.<field>",
        "# The <noun> may have no <field> until we <verb> it.\n"
        "<field> = <noun>.get('<field>', <number>)",
        "logger.info('could not <verb> <noun> %s for <noun2> %s: its <field> is %s', <noun>.id,"
        " <noun2>.id, <noun>.<field>)",
        "<noun> = <verb>_<noun>(\n    <noun2>,\n    <field>=<field>\n)",
        '<noun> = {\n    "id": <noun>_id,\n    "<field>": <field>,\n'
        '    "<field2>": <noun2>.<field2>,\n}',
        "<noun>s = [<verb>_<noun>(<noun>, <field>=<noun2>.<field>) for <noun> in <noun2>.<noun>s"
        " if <noun>.<field2> != <number>]",
        "try:\n    <noun> = client.<verb>(<noun>_id,timeout = <number>)\nexcept TimeoutError:\n"
        "    logger.warning('<verb> timed out')\n    raise",
        "\nwith db.lock(<noun>.id):\n    db.<verb>(<noun>, <field>)",
        "if <field>:\n    <noun>.<verb>(<field>)\nelse:\n    <noun>.<verb2>()",
    ),
    (
        "result = []",
        "db.commit()",
        "now = datetime.now(timezone.utc)",
        "response = client.get(url, timeout=30)\nresponse.raise_for_status()",
        "assert response.status_code == 200",
        "if not user.is_authenticated:\n    raise PermissionError('authentication required')",
        "try:\n    db.flush()\nexcept Exception:\n    db.rollback()\n    raise",
        "with open(path, encoding='utf-8') as file:\n    data = json.load(file)",
    ),
    ("    return result", "    return <noun>", "    return None", "    return <noun>.<field>"),
    (("if <noun>.<field>:", ""), ("with db.transaction():", "")),
    (
        (
            "\n\ndef main():",
            "    logging.basicConfig(level=logging.INFO)\n    args = parser.parse_args()",
            "    return run(args)",
        ),
        (
            "\n\n@pytest.fixture\ndef client():",
            "    app = create_app(testing=True)",
            "    return app.test_client()",
        ),
    ),
)

GO = Language(
    ".go",
    "\t",
    "package main",
    tuple(f'import "{each}"' for each in ("context", "errors", "fmt", "net/http", "sort", "time")),
    "const <field>_<noun> = <number>",
    (
        "\nfunc <verb>_<noun>(ctx context.Context, id string) (*<noun>, error) {",
        "\n// <verb>_<field> will <verb> the <field> of a <noun>.\n"
        "func (s *Store) <verb>_<field>(<noun> *<noun>) error {",
        "\nfunc Test_<verb>_<noun>(t *testing.T) {",
    ),
    (
        "<field> := <noun>.<field>",
        "<field>++",
        "<noun>, err := s.<verb>(ctx, <noun2>.<field>)\nif err != nil {\n\treturn nil, err\n}",
        'if err := <verb>_<noun>(ctx, <field>); err != nil {\n\treturn fmt.Errorf("<verb> <noun>:'
        ' %w", err)\n}',
        "for _, <noun> := range <noun>s {\n\tif <noun>.<field> == <number> {\n\t\tcontinue\n\t}\n"
        "\t<field2> += <noun>.<field>\n}",
        "<noun> := &<noun>{\n\tID: id,\n\t<field>: <field>,\n\t<field2>: <noun2>.<field2>,\n}",
        "\n// A <noun> keeps its <field> when we <verb> it.\n<noun>.<field> = old.<field>",
        'if got := <noun>.<field>; got != <number> {\n\tt.Errorf("<field> = %v", got)\n}',
        'log.Printf("<verb> <noun> %s with <field> %v", <noun>.ID, <field>)',
    ),
    (
        "s.mu.Lock()\ndefer s.mu.Unlock()",
        "if err != nil {\n\treturn nil, err\n}",
        "ctx, stop := context.WithTimeout(ctx, 5*time.Second)\ndefer stop()",
        "t.Parallel()",
        "defer rows.Close()",
    ),
    ("\treturn nil\n}", "\treturn <noun>, nil\n}", "}"),
    (("if <noun>.<field> != nil {", "}"),),
    (
        (
            "\nfunc health(w http.ResponseWriter, r *http.Request) {",
            '\tw.Header().Set("Content-Type", "application/json")\n\tw.WriteHeader(http.StatusOK)',
            "}",
        ),
    ),
)


def language_of(path):
    return GO if path.endswith(GO.suffix) else PYTHON


def filled(random, template):
    """A slot that occurs twice gets the same word."""
    chosen = {}
    return _SLOT.sub(
        lambda slot: chosen.setdefault(slot[0], random.choice(WORDS[slot[1]])), template
    )


def indented(text, language):
    return "\n".join(line and language.indent + line for line in text.split("\n"))


def statement(random, language):
    is_boilerplate = random.random() < _BOILERPLATE_SHARE
    template = random.choice(language.boilerplate if is_boilerplate else language.statements)
    return indented(filled(random, template), language)


def function(random, language):
    """Its head, its statements and its tail."""
    if random.random() < 0.06:
        return list(random.choice(language.stock_functions))
    head, tail = (filled(random, random.choice(each)) for each in (language.heads, language.tails))
    return [head, *(statement(random, language) for _ in range(random.randint(1, 6))), tail]
