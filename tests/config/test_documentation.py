import json
import re
from pathlib import Path

import click

from monotrunk.cli.main import main
from monotrunk.config import mega2
from monotrunk.config.schema import config_schema

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "configuration.md").read_text()


def settings(schema, prefix=""):
    for key, rule in schema["properties"].items():
        table = rule.get("items", rule)
        if table["type"] == "object":
            yield from settings(table, f"{prefix}{key}.")
        else:
            yield prefix + key, rule


def documented_defaults():
    """From the tables under headings such as ### `[git]`."""
    table = None
    for line in PAGE.splitlines():
        if line.startswith("#"):
            heading = re.fullmatch(r"### (?:`\[+([\w.]+)\]+`|Top level)", line)
            table = heading and (f"{heading[1]}." if heading[1] else "")
        elif table is not None and (row := re.match(r"\| `(\w+)` \|([^|]*)\|", line)):
            default = re.fullmatch(r"`(.*)`", row[2].strip())
            yield table + row[1], default and json.loads(default[1])


def commands(group, prefix="monotrunk"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def test_every_setting_is_documented_with_its_default():
    declared = {name: rule.get("default") for name, rule in settings(config_schema())}
    assert dict(documented_defaults()) == declared


def test_every_ignored_mega2_setting_is_documented():
    assert [name for name in mega2.IGNORED if f"`{name}`" not in PAGE] == []


def test_every_command_and_option_is_documented():
    manual = "\n".join(page.read_text() for page in DOCS.glob("*.md"))
    found = dict(commands(main))
    assert "monotrunk config init" in found
    assert [name for name in found if name not in manual] == []
    options = {max(each.opts, key=len) for command in found.values() for each in command.params}
    assert [name for name in options if name.startswith("--") and name not in manual] == []


def test_help_names_each_value_for_its_reader():
    """Click would otherwise show the name of the function or class that checks it."""
    options = [
        (name, each.get_help_record(click.Context(command)))
        for name, command in commands(main)
        for each in command.params
        if isinstance(each, click.Option)
    ]
    assert [each for each in options if re.search("_|INTEGER", each[1][0]) or not each[1][1]] == []
