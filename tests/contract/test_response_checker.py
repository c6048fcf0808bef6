"""The check that every test's client makes of every response can itself fail."""

import httpx
import pytest

from tests.support import ContractViolation
from tests.support.contract import ResponseChecker
from tests.support.forms import document_of

DOCUMENT = document_of("token")
PAGE = DOCUMENT["paths"]["/api/v1/tokens"]["get"]["responses"]["200"]["content"]
(TOKEN,) = PAGE["application/json"]["example"]["items"]


def list_tokens(status, token):
    page = {"items": [token], "next_cursor": None}
    transport = httpx.MockTransport(lambda _: httpx.Response(status, json=page))
    with ResponseChecker(DOCUMENT).client("http://127.0.0.1", transport=transport) as client:
        return client.get("/api/v1/tokens")


def test_the_example_passes():
    assert list_tokens(200, TOKEN).is_success


@pytest.mark.parametrize(
    ("status", "change"),
    [(418, {}), (200, {"id": "1"}), (200, {"created_at": "yesterday"}), (200, {"owner": None})],
)
def test_a_departure_from_the_contract_fails(status, change):
    with pytest.raises(ContractViolation):
        list_tokens(status, TOKEN | change)
