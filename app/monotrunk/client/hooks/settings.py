"""The two forms that hooks take: entries in a JSON file of the user's, or a plugin of our own."""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from monotrunk.client.hooks.json_text import JsonText, Place

HOOK_MODULE = "monotrunk.client.hooks"
PLUGIN_HEADING = "// Written by `monotrunk capture install`; `uninstall` removes it."
PLUGIN = """\
import { spawnSync } from "node:child_process"

const [program, ...options] = COMMAND

export const MonotrunkCapture = async ({ directory }) => ({
  event: async ({ event }) => {
    if (event.type !== "session.idle") return
    // Not in the background, since `opencode run` exits right after this event.
    spawnSync(program, options, {
      input: JSON.stringify({ cwd: directory }),
      stdio: ["pipe", "ignore", "ignore"],
      timeout: 5000,
      windowsHide: true,
    })
  },
})
"""


class Form(Protocol):
    """Works on a file's text, which is empty if there is none. ValueError says what is wrong."""

    def commands(self, text: str) -> list[list[str]]:
        """The arguments of each of our hooks."""

    def is_complete(self, text: str) -> bool: ...

    def existing(self, text: str) -> list[str]:
        """The keys that `removed` is to keep even when they are empty."""

    def added(self, text: str, command: Sequence[str]) -> str: ...

    def removed(self, text: str, keep: Sequence[str]) -> str: ...


@dataclass(frozen=True)
class JsonHooks:
    events: tuple[str, ...]
    grouped: bool = False
    """Whether an event lists groups of hooks, rather than hooks."""
    versioned: bool = False
    allows_comments: bool = False
    command_key: str = "command"

    def commands(self, text: str) -> list[list[str]]:
        settings = self._parse(text)
        places = (place for event in self.events for place in self._ours(settings, event))
        return [shlex.split(settings.get((*place, self.command_key))) for place in places]

    def is_complete(self, text: str) -> bool:
        settings = self._parse(text)
        return all(any(self._ours(settings, event)) for event in self.events)

    def existing(self, text: str) -> list[str]:
        settings = self._parse(text).value
        found = [key for key in ("version", "hooks") if key in settings]
        return found + [event for event in self.events if event in settings.get("hooks", {})]

    def added(self, text: str, command: Sequence[str]) -> str:
        settings, line = self._parse(text), self._shell_line(command)
        if self.versioned and "version" not in settings.value:
            settings.append((), 1, "version")
        if "hooks" not in settings.value:
            settings.append((), {}, "hooks")
        for event in self.events:
            if event not in settings.value["hooks"]:
                settings.append(("hooks",), [], event)
            ours = list(self._ours(settings, event))
            for place in reversed(ours[1:]):
                self._remove_hook(settings, place)
            if not ours:
                hook = {"type": "command", self.command_key: line}
                settings.append(("hooks", event), {"hooks": [hook]} if self.grouped else hook)
            elif settings.get((*ours[0], self.command_key)) != line:
                settings.replace((*ours[0], self.command_key), line)
        return settings.text

    def removed(self, text: str, keep: Sequence[str]) -> str:
        settings = self._parse(text)
        for event in self.events:
            ours = list(self._ours(settings, event))
            for place in reversed(ours):
                self._remove_hook(settings, place)
            if ours and not settings.get(("hooks", event)) and event not in keep:
                settings.remove(("hooks", event))
        if not settings.value["hooks"] and "hooks" not in keep:
            settings.remove(("hooks",))
        # Hooks that the user has put in a table of our making may rely on our version.
        is_relied_on = "hooks" in settings.value and "hooks" not in keep
        is_ours = self.versioned and "version" in settings.value and "version" not in keep
        if is_ours and not is_relied_on:
            settings.remove(("version",))
        return settings.text

    def _parse(self, text: str) -> JsonText:
        if not text.strip("\ufeff \t\r\n"):
            text += "{}\n"
        try:
            settings = JsonText(text, self.allows_comments)
        except ValueError as error:
            raise ValueError(f"It is not valid JSON ({error})") from None
        if not isinstance(settings.value, dict):
            raise ValueError("It does not hold a JSON object")
        if not isinstance(hooks := settings.value.get("hooks", {}), dict):
            raise ValueError('Its "hooks" is not an object')
        for event in self.events:
            if not isinstance(hooks.get(event, []), list):
                raise ValueError(f'Its "hooks.{event}" is not an array')
        return settings

    def _ours(self, settings: JsonText, event: str) -> Iterator[Place]:
        arrays: list[Place] = [("hooks", event)]
        if self.grouped:
            arrays = [(*group, "hooks") for group in _items(settings, arrays[0])]
        for array in arrays:
            for place in _items(settings, array):
                if f" -m {HOOK_MODULE} " in str(settings.get((*place, self.command_key))):
                    yield place

    def _remove_hook(self, settings: JsonText, place: Place) -> None:
        is_alone = self.grouped and len(settings.get(place[:-1])) == 1
        settings.remove(place[:-2] if is_alone else place)

    def _shell_line(self, command: Sequence[str]) -> str:
        if sys.platform == "win32":
            # Agents there use Bash, cmd or PowerShell, which agree on little more than this.
            words = (word.replace("\\", "/") for word in command)
            return " ".join(f'"{word}"' if " " in word else word for word in words)
        # The agent is not disturbed even when monotrunk has been removed and its hook has not.
        return f"{shlex.join(command)} >/dev/null 2>&1 || true"


class OpenCodePlugin:
    def commands(self, text: str) -> list[list[str]]:
        if not text:
            return []
        command = re.search(r"^const \[program, \.\.\.options\] = (\[.*\])", text, re.MULTILINE)
        if PLUGIN_HEADING not in text or not command:
            raise ValueError("It is not the plugin that monotrunk wrote")
        return [json.loads(command[1])]

    def is_complete(self, text: str) -> bool:
        return bool(self.commands(text))

    def existing(self, text: str) -> list[str]:
        return []

    def added(self, text: str, command: Sequence[str]) -> str:
        return f"{PLUGIN_HEADING}\n{PLUGIN.replace('COMMAND', json.dumps(command))}"

    def removed(self, text: str, keep: Sequence[str]) -> str:
        return ""


def _items(settings: JsonText, place: Place) -> list[Place]:
    array = settings.get(place)
    return [(*place, index) for index in range(len(array))] if isinstance(array, list) else []
