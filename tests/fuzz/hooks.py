"""The only exceptions to schemathesis's checks.

A request that fits the schema must not get a 400, unless it breaks a rule that no schema can
state. Rather than switch that check off for an operation, each such refusal is listed here by its
message, so that any other 400 still fails the run.
"""

import re

import schemathesis
from schemathesis.openapi.checks import RejectedPositiveData

# maxLength counts characters, and the server's limits are in UTF-8 bytes.
BYTES = r"exceeds \d+ bytes"
# A time in year 1 or 9999 can leave the calendar when its offset is taken away.
CALENDAR = "must lie in the years 1 to 9999"

REFUSALS = {
    "putSession": [BYTES, CALENDAR],
    "searchSessions": [BYTES, CALENDAR],
    "listSessions": [BYTES],
    "addEvents": [BYTES],
    "getTranscript": [BYTES],
    # The digest must be that of the staged bytes.
    "finalizeBlob": [BYTES, "digest mismatch"],
    # Events and blobs must have been stored before they are cited.
    "addFileOps": [BYTES, "not a stored event", "not a committed raw blob"],
    # So must blobs and checkpoints, and the session must be of the right kind.
    "addCheckpoint": [
        BYTES,
        "not a committed raw blob",
        "not a checkpoint of this session",
        "internal_code session takes no checkpoints",
    ],
}


@schemathesis.hook
def filter_failure(context, failure, case, response):
    if not (isinstance(failure, RejectedPositiveData) and response.status_code == 400):
        return True
    expected = REFUSALS.get(case.operation.definition.raw["operationId"], ())
    return not any(re.search(message, response.text) for message in expected)
