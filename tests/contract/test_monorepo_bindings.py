"""mypy holds a handler to its annotation. This holds the annotation to the contract."""

from typing import get_type_hints

import pytest

from monotrunk.monorepo.handlers.api import JSON_OPERATIONS, PLAIN_OPERATIONS
from monotrunk.web.bundle import bundle, operations, resolve
from monotrunk_models import monorepo as models

DOCUMENT = bundle()
DEFINITIONS = {each["operationId"]: each for _, _, each in operations(DOCUMENT)}


@pytest.mark.parametrize("name", JSON_OPERATIONS)
def test_a_handler_returns_the_data_of_its_operations_response(name):
    response = resolve(DOCUMENT, DEFINITIONS[name]["responses"]["200"])
    schema = response["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    promised = get_type_hints(getattr(models, schema))["data"]
    assert get_type_hints(JSON_OPERATIONS[name])["return"] == promised


@pytest.mark.parametrize("name", PLAIN_OPERATIONS)
def test_a_newer_handler_returns_its_operations_response(name):
    response = resolve(DOCUMENT, DEFINITIONS[name]["responses"]["200"])
    schema = response["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert get_type_hints(PLAIN_OPERATIONS[name])["return"].__name__ == schema
