"""The error shape that routes share."""

import json
from typing import get_args

import pytest

from monotrunk.capture.errors import MissingRaw
from monotrunk.web import refusals
from monotrunk.web.json_errors import json_error
from monotrunk_models.capture import CaptureErrorCode
from monotrunk_models.errors import ErrorCode


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (refusals.Forbidden("admins only"), 403, "forbidden"),
        (refusals.StateConflict("the head has moved"), 409, "conflict"),
        (MissingRaw(), 409, "missing_raw"),
        (refusals.TooManyRequests("slow down"), 429, "too_many_requests"),
    ],
)
def test_a_refusal_has_its_status_code_and_message(error, status, code):
    response = json_error(error)
    assert response.status_code == status
    assert json.loads(response.body) == {"error": {"code": code, "message": error.message}}


def test_the_shared_codes_include_those_of_capture():
    assert set(get_args(CaptureErrorCode)) <= set(get_args(ErrorCode))
