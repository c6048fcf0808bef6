"""What a consumer of the OpenAPI document may count on."""

import re

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from monotrunk.web.bundle import bundle, operations, resolve
from tests.support.contract import validator_for
from tests.support.forms import FORMS, document_of

WHOLE = bundle()
OPERATIONS = {each["operationId"]: (path, each) for path, _, each in operations(WHOLE)}

each_operation = pytest.mark.parametrize("name", OPERATIONS)


def nodes(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from nodes(child)


def examples(holder):
    """Those of a parameter, a header or a media type."""
    if "example" in holder:
        yield holder["example"]
    for example in holder.get("examples", {}).values():
        yield resolve(WHOLE, example)["value"]


def has_example(holder):
    return bool(list(examples(holder)) or resolve(WHOLE, holder["schema"]).get("examples"))


def success_of(operation):
    return min(status for status in operation["responses"] if status.startswith("2"))


def parameters(name):
    path, operation = OPERATIONS[name]
    declared = [*WHOLE["paths"][path].get("parameters", ()), *operation.get("parameters", ())]
    return [resolve(WHOLE, each) for each in declared]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_valid_openapi(form):
    OpenAPIV31SpecValidator(document_of(form)).validate()


def test_every_operation_is_mounted_in_some_form():
    mounted = {each["operationId"] for form in FORMS for *_, each in operations(document_of(form))}
    assert mounted == OPERATIONS.keys()


@each_operation
def test_an_operation_explains_itself(name):
    _, operation = OPERATIONS[name]
    assert re.fullmatch(r"[a-z][A-Za-z0-9]*", name)
    assert all(operation.get(key) for key in ("summary", "description", "tags"))
    assert all(each.get("description") for each in parameters(name))
    schemes = {scheme for choice in operation["security"] for scheme in choice}
    assert schemes <= WHOLE["components"]["securitySchemes"].keys()


@each_operation
def test_an_operation_declares_the_statuses_that_follow_from_its_shape(name):
    _, operation = OPERATIONS[name]
    expected = {success_of(operation)}
    if operation["security"]:
        expected |= {"401", "500", "503"}  # An issued token is looked up in the database.
    if "requestBody" in operation:
        expected |= {"400", "408", "413", "503"}
    assert expected <= operation["responses"].keys()
    assert all(status.isdigit() for status in operation["responses"])


@each_operation
def test_an_operation_has_examples_of_its_input_and_its_answer(name):
    _, operation = OPERATIONS[name]
    holders = {each["name"]: each for each in parameters(name) if each.get("required")}
    answer = operation["responses"][success_of(operation)]
    bodies = {"request": operation.get("requestBody", {}), "answer": answer}
    for label, body in bodies.items():
        if media := resolve(WHOLE, body).get("content", {}).get("application/json"):
            holders[label] = media
    assert [label for label, holder in holders.items() if not has_example(holder)] == []


def test_every_example_fits_its_schema():
    pairs = []
    for node in nodes(WHOLE):
        if isinstance(node.get("examples"), list):
            pairs += [(node, example) for example in node["examples"]]
        elif isinstance(node.get("schema"), dict):
            pairs += [(node["schema"], example) for example in examples(node)]
    assert len(pairs) > len(OPERATIONS)
    for schema, example in pairs:
        validator_for(WHOLE, schema).validate(example)


def test_every_link_leads_to_parameters_that_exist():
    links = [link for node in nodes(WHOLE) for link in node.get("links", {}).values()]
    assert links
    for link in (resolve(WHOLE, each) for each in links):
        known = {each["name"] for each in parameters(link["operationId"])}
        assert {name.rpartition(".")[2] for name in link.get("parameters", {})} <= known, link
