import copy
import json

import pytest

from tests.contract.compatibility import RELEASED, breaking_changes, snapshot

CURRENT = snapshot()
STATUS = ("paths", "/api/v1/status")
PUT = ("components", "schemas", "SessionPut")
BATCH = ("components", "schemas", "EventBatch")
SESSION = ("components", "schemas", "Session")
LIMIT = ("components", "parameters", "CaptureLimit")
REMOVED = object()


def changes_after(*edits):
    edited = copy.deepcopy(CURRENT)
    for (*parents, key), value in edits:
        node = edited
        for parent in parents:
            node = node[parent]
        if value is REMOVED:
            del node[key]
        else:
            node[key] = value
    return list(breaking_changes(CURRENT, edited))


@pytest.mark.parametrize("released", RELEASED, ids=lambda file: file.name)
def test_the_contract_breaks_no_client_of_a_released_one(released):
    assert list(breaking_changes(json.loads(released.read_text()), CURRENT)) == []


def test_no_release_has_lost_its_record():
    assert {"released.json", "released_2.json"} <= {file.name for file in RELEASED}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ((STATUS, REMOVED), "(getStatus): removed"),
        (((*STATUS, "get", "operationId"), "renamed"), "(getStatus): removed"),
        ((("x-access", "open", "getStatus"), ["pushToken"]), "no longer open to anyone"),
        ((("x-access", "review", "getStatus"), REMOVED), "in the review form"),
        (((*SESSION, "properties", "repo_id"), REMOVED), "repo_id: removed"),
        (((*SESSION, "required"), ["capture_id"]), "may now be absent"),
        (((*SESSION, "properties", "repo_id"), {"type": ["string", "null"]}), "another type"),
        (((*PUT, "properties", "ended_at"), REMOVED), "ended_at: removed"),
        (((*PUT, "required"), ["session_kind", "ended_at"]), "ended_at: now required"),
        (((*PUT, "properties", "session_kind"), {"enum": ["internal_code"]}), "fewer values"),
        (((*BATCH, "properties", "batch_id", "maxLength"), 10), "stricter maxLength"),
        (((*BATCH, "properties", "events", "minItems"), 1), "stricter minItems"),
        (((*LIMIT, "required"), True), "query limit: now required"),
    ],
)
def test_a_breaking_change_is_reported(edit, expected):
    changes = changes_after(edit)
    assert changes
    assert [change for change in changes if expected not in change] == []


def test_a_new_field_breaks_only_if_a_request_must_have_it():
    in_request = ((*PUT, "properties", "title"), {"type": "string"})
    in_response = ((*SESSION, "properties", "title"), {"type": "string"})
    looser = ((*BATCH, "properties", "batch_id", "maxLength"), 1000)
    assert changes_after(in_request, in_response, looser) == []
    (change,) = changes_after(in_request, ((*PUT, "required"), ["session_kind", "title"]))
    assert change.endswith("title: new and required")
