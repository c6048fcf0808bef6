"""The only exceptions to schemathesis's checks, and a few nudges to its requests.

A request that fits the schema must not get a 400, unless it breaks a rule that no schema can
state. Rather than switch that check off for an operation, each such refusal is listed here by its
message, so that any other 400 still fails the run.
"""

import gc
import json
import os
import re
import uuid
from urllib.parse import parse_qs, unquote, urlsplit

import schemathesis
from schemathesis.generation.meta import TestPhase
from schemathesis.openapi.checks import (
    EnsureResourceAvailability,
    MissingHeaderNotRejected,
    RejectedPositiveData,
    UseAfterFree,
)

# Generating requests makes many short-lived objects beside a large heap that stays.
gc.freeze()
gc.set_threshold(50_000)

# maxLength counts characters, and the server's limits are in UTF-8 bytes.
BYTES = r"exceeds \d+ bytes"
# A time in year 1 or 9999 can leave the calendar when its offset is taken away.
CALENDAR = "must lie in the years 1 to 9999"

# A parent and a name that each fit can together be too long or too deep.
EXTENT = r"longer than \d+ bytes|deeper than \d+ levels"
# Git refuses every spelling that some file system would take for `.git`.
RESERVED = "name is reserved by Git"
# The roots and the import directory are settings, which the contract does not know.
LAYOUT = "MONO_PATH_NOT_ALLOWED"
# These depend on what the tree holds.
TAKEN = "already exists"
WRONG_KIND = "is not a (directory|file)"
LFS_MISMATCH = r"is not its oid|bytes, not -?\d+|longer than its size|object exceeds|lies outside"

REFUSALS = {
    "createEntry": [EXTENT, RESERVED, LAYOUT, TAKEN, WRONG_KIND],
    "deleteEntry": [EXTENT, LAYOUT, WRONG_KIND],
    # A schema cannot compare the source with the destination.
    "moveEntry": [EXTENT, RESERVED, LAYOUT, TAKEN, WRONG_KIND, "are the same", "own subtree"],
    "saveFile": [EXTENT, LAYOUT],
    # The schema leaves a write's content to the handler, and does not know the ImportRepos.
    "createCommit": [
        *(EXTENT, RESERVED, LAYOUT, "own subtree", "edge of an ImportRepo"),
        *("exactly one of content", "must be padded base64", "git fsck would reject"),
        *(
            "come together",
            "branch: ",
            "the branch's path",
            "belongs to the ImportRepo",
            "PATH_INVALID",
        ),
    ],
    "openChangeList": ["MONO_PATH_INVALID"],
    "addComment": ["line needs path"],
    "provisionPath": [EXTENT, RESERVED, LAYOUT],
    "removeImportRepo": [EXTENT, "strictly below", "is not an ImportRepo"],
    # The name is too long in bytes, or cannot stand beside a tag that exists.
    "createTag": [EXTENT, LAYOUT, TAKEN, "Tag name is too long", "conflicts with"],
    **dict.fromkeys(["getTree", "getBlob", "getRawBlob", "getRawTree"], (EXTENT,)),
    **dict.fromkeys(["getRawFile", "getArchive"], (EXTENT,)),
    # Only Git can tell a regular expression from other text.
    "searchCode": [EXTENT, "not a usable regular expression", "must not contain a '..' segment"],
    **dict.fromkeys(["getLog", "getCommit", "compareRevisions", "getBlame"], (EXTENT,)),
    **dict.fromkeys(["getBlameWithSources", "getCommitProvenance", "getAgentTrace"], (EXTENT,)),
    **dict.fromkeys(["postStatus", "listStatuses", "listChanges"], (EXTENT,)),
    "getUsage": [CALENDAR],
    # A schema's pattern cannot name the letters of every script.
    "searchTurns": [CALENDAR, "must hold a letter or a digit"],
    "getTag": [EXTENT],
    "deleteTag": [EXTENT],
    "listTags": [EXTENT],
    # The address and the file follow the rules for paths, and together must not be too long.
    **dict.fromkeys(["lfsBatch", "lfsUpload", "lfsDownload", "lfsVerify"], ("MONO_PATH_INVALID",)),
    **dict.fromkeys(["lfsLock", "lfsListLocks", "lfsVerifyLocks", "lfsUnlock"], ("PATH_INVALID",)),
    # No pattern can tell what the base64 holds.
    "addSshKey": ["not a valid public key", "at least 2048 bits"],
    "issueToken": [BYTES, CALENDAR, "must lie in the future"],
    "listAudit": [CALENDAR],
    "putSession": [BYTES, CALENDAR],
    "searchSessions": [BYTES, CALENDAR],
    "listSessions": [BYTES],
    "addEvents": [BYTES],
    "getTranscript": [BYTES],
    # The digest must be that of the staged bytes.
    "finalizeBlob": [BYTES, "digest mismatch"],
    # Events and blobs must have been stored before they are cited.
    # A path in another clone must be one that the token covers.
    **dict.fromkeys(
        ["addFileOps", "addFileOpBatches"],
        (BYTES, "not a stored event", "not a committed raw blob", "does not cover"),
    ),
    # So must blobs and checkpoints, and the session must be of the right kind.
    "addCheckpoint": [
        BYTES,
        "not a committed raw blob",
        "not a checkpoint of this session",
        "internal_code session takes no checkpoints",
    ],
}


# By operation: path parameters, or else body fields, that no example can foresee.
REAL_IDS = json.loads(os.environ.get("REAL_IDS", "{}"))
# The ids and owners of the tokens that the run calls with.
OWN_TOKENS = json.loads(os.environ.get("OWN_TOKENS", '{"ids": [], "owners": []}'))
NOBODYS_ID = 2**62
EXAMPLE_KEYS = {"batch_id": ("events-1", "ops-1"), "checkpoint_id": ("turn-1",)}


def is_own_id(value):
    return str(value).lstrip("+0") in map(str, OWN_TOKENS["ids"])


def is_capture_id(parameters):
    digits = re.fullmatch(r"\+?0*([0-9]{1,19})", str((parameters or {}).get("capture_id")))
    return bool(digits) and 0 < int(digits[1]) < 2**63


def is_long_wait(query):
    """One that the server would accept. Of a repeated parameter it takes the last."""
    wait = query.get("wait") if isinstance(query, dict) else None
    digits = re.fullmatch(
        r"\+?([0-9]{1,20})", str(wait[-1] if isinstance(wait, list) and wait else wait)
    )
    return bool(digits) and 0 < int(digits[1]) <= 300


def names_own_owner(query):
    owner = query.get("owner") if isinstance(query, dict) else None
    return any(
        each in OWN_TOKENS["owners"] for each in (owner if isinstance(owner, list) else [owner])
    )


@schemathesis.hook
def before_call(context, case, kwargs):
    phase = case.meta and case.meta.phase.name
    operation = case.operation.definition.raw["operationId"]
    if phase == TestPhase.EXAMPLES and operation in REAL_IDS:
        for name, value in REAL_IDS[operation].items():
            if name in (case.path_parameters or {}):
                case.path_parameters[name] = value
            elif isinstance(case.body, dict):
                case.body = case.body | {name: value}
    # If it revoked those, every later request would end at a 401.
    if operation == "revokeToken" and is_own_id((case.path_parameters or {}).get("id")):
        case.path_parameters["id"] = NOBODYS_ID
    # Erasing any session but the one made for it would close it to the other operations.
    if operation == "eraseSession" and is_capture_id(case.path_parameters):
        case.path_parameters |= REAL_IDS.get(operation, {})
    if operation == "listChanges" and is_long_wait(case.query):
        case.query["wait"] = 0
    if operation == "revokeOwner" and names_own_owner(case.query):
        case.query["owner"] = "nobody"
    # This phase varies one field of the example at a time. Under a used idempotency key, each
    # variation would be a 409 before it was even validated.
    if phase == TestPhase.COVERAGE and isinstance(case.body, dict):
        used = [field for field, keys in EXAMPLE_KEYS.items() if case.body.get(field) in keys]
        if used:
            case.body = case.body | dict.fromkeys(used, uuid.uuid4().hex)


deleted_tags = set()


def tag(name, owner):
    return name, tuple(part for part in (owner or "").strip().split("/") if part not in ("", "."))


def tag_named_by(response):
    url = urlsplit(response.request.url)
    return tag(unquote(url.path.rpartition("/")[2]), parse_qs(url.query).get("path", [""])[-1])


@schemathesis.hook
def after_call(context, case, response):
    if response.status_code != 200:
        return
    if response.request.method == "DELETE":
        deleted_tags.add(tag_named_by(response))
    elif case.operation.definition.raw["operationId"] == "createTag":
        sent = json.loads(response.request.body)
        deleted_tags.discard(tag(sent["name"], sent.get("path_context")))


@schemathesis.hook
def filter_failure(context, failure, case, response):
    """Whether the failure counts."""
    operation = case.operation.definition.raw["operationId"]
    if isinstance(failure, RejectedPositiveData) and response.status_code == 400:
        return not any(re.search(text, response.text) for text in REFUSALS.get(operation, ()))
    if isinstance(failure, RejectedPositiveData) and operation == "getRawFile":
        # What HTTP demands for a valid If-None-Match, and for a valid Range past the end.
        return response.status_code not in (304, 416)
    if isinstance(failure, RejectedPositiveData) and operation.startswith("lfs"):
        # No schema ties an id or a size to content, or knows the configured limit on sizes.
        return not re.search(LFS_MISMATCH, response.text)
    if isinstance(failure, EnsureResourceAvailability) and operation == "revokeToken":
        # `before_call` put this id in the place of one of the run's own tokens.
        return case.path_parameters["id"] != NOBODYS_ID
    if isinstance(failure, UseAfterFree) and operation in ("getTag", "deleteTag"):
        # The check ignores the query, but the same name under another `path` is another tag.
        return tag_named_by(response) in deleted_tags
    if isinstance(failure, MissingHeaderNotRejected) and operation == "removeImportRepo":
        # Where writes need no token, removal is forbidden to all: 403, since no token would help.
        create = case.operation.schema.raw_schema["paths"]["/api/v1/create-entry"]["post"]
        return not ({} in create["security"] and response.status_code == 403)
    return True
