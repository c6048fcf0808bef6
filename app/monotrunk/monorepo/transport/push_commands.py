"""The refs that a push to a directory may not name, whatever it brings."""

from monotrunk.git.protocol import Command
from monotrunk.monorepo import paths
from monotrunk.monorepo.branches.names import branch_name_fault
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.tags.names import tag_name_fault
from monotrunk.monorepo.tags.pushed import NOT_MOVED
from monotrunk.monorepo.transport.push_options import REVIEW
from monotrunk.monorepo.transport.push_side_refs import is_side_ref
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.protection import needs_review


def screen_commands(monorepo: Monorepo, push: Push) -> None:
    for command in push.request.commands:
        if reason := _forbidden(monorepo, push, command):
            push.refusals[command.ref] = reason
    push.screen_names()
    for command in push.pending:
        if is_side_ref(monorepo, command.ref) and (reason := _side_ref_fault(command)):
            push.refusals[command.ref] = reason
    if REVIEW in push.request.options and monorepo.has_branches and not monorepo.protection:
        _advise(push, "No change list is opened: this server has no monorepo.protected entry.")


def _forbidden(monorepo: Monorepo, push: Push, command: Command) -> str | None:
    ref, is_branch = command.ref, command.ref.startswith(tips.BRANCH_PREFIX)
    if ref.startswith(tips.TAG_PREFIX):
        if monorepo.config.monorepo.tag_pushes:
            return None
        _advise(push, "To push tags, the server needs monorepo.tag_pushes = true.")
        return "tag pushes are not supported on monorepo; manage tags through the tag API"
    if ref == tips.MAIN and command.new is None:
        return "refusing to delete the main branch"
    if monorepo.has_branches and ref != tips.MAIN:
        return (
            None if is_branch else "only branches and tags can be pushed; push to refs/heads/NAME"
        )
    if monorepo.is_trunk and ref != tips.MAIN:
        if is_branch:
            _advise(push, "To push other branches, the server needs monorepo.branches = true.")
        return f"trunk push rejects ref '{ref}'; the only public branch is {tips.MAIN}"
    if push.path == paths.ROOT:
        return "pushes to / are not accepted; clone and push a directory below it"
    if not is_branch or command.new is None:
        return "push a commit to a branch name to open a change list; close one through the API"
    for entry in monorepo.protection.covering(push.path):
        return needs_review(entry).message
    if monorepo.has_branches and REVIEW in push.request.options:
        return "a review needs a branch: git push -o review origin HEAD:refs/heads/NAME"
    return None


def _side_ref_fault(command: Command) -> str | None:
    ref, old, new = command
    if new is None:
        return None
    if ref.startswith(tips.BRANCH_PREFIX):
        return branch_name_fault(ref)
    return NOT_MOVED if old else tag_name_fault(ref.removeprefix(tips.TAG_PREFIX))


def _advise(push: Push, note: str) -> None:
    if note not in push.notes:
        push.notes.append(note)
