"""HTTP clients that hold every response to the contract that the server itself serves."""

import re

import httpx
import jsonschema_rs
from jsonschema import Draft202012Validator

from monotrunk.web.bundle import operations, resolve

_TIMEOUT_SECONDS = 60


class ContractViolation(AssertionError):
    pass


class ResponseChecker:
    def __init__(self, document):
        self._document = document
        self._validators = {}
        # Literal paths win over templates, as in OpenAPI.
        ordered = sorted(operations(document), key=lambda each: each[0].count("{"))
        self._operations = [
            (re.compile(re.sub(r"\\\{.*?\\\}", "[^/]+", re.escape(path))), method, operation)
            for path, method, operation in ordered
        ]

    def client(self, base_url, token=None, **options):
        def check(response):
            if declared := self._declared(response):
                response.read()
                self._check(response, declared)

        return httpx.Client(event_hooks={"response": [check]}, **_options(base_url, token, options))

    def async_client(self, base_url, token=None, **options):
        async def check(response):
            if declared := self._declared(response):
                await response.aread()
                self._check(response, declared)

        options = _options(base_url, token, options)
        return httpx.AsyncClient(event_hooks={"response": [check]}, **options)

    def _declared(self, response):
        """The contract's entry for this response, or None for a route outside the contract."""
        path = response.request.url.raw_path.partition(b"?")[0].decode()
        for pattern, method, operation in self._operations:
            if method == response.request.method and pattern.fullmatch(path):
                declared = operation["responses"].get(str(response.status_code))
                _require(declared, response, "the status is not declared")
                return resolve(self._document, declared)
        return None

    def _check(self, response, declared):
        for name, header in declared.get("headers", {}).items():
            is_required = resolve(self._document, header).get("required")
            _require(name in response.headers or not is_required, response, f"{name} is missing")
        if "content" not in declared:
            _require(not response.content, response, "no body is declared")
            return
        media_type = response.headers.get("content-type", "").partition(";")[0]
        _require(media_type in declared["content"], response, f"{media_type!r} is not declared")
        if media_type.endswith("json") or media_type.startswith("text/"):
            body = response.json() if media_type.endswith("json") else response.text
            schema = declared["content"][media_type].get("schema", {})
            error = next(self._validator(schema).iter_errors(body), None)
            _require(not error, response, error and f"{error.instance_path}: {error.message:.500}")

    def _validator(self, schema):
        """Compiled, since `validator_for` takes longer over most answers than the server does."""
        if (key := repr(schema)) not in self._validators:
            self._validators[key] = jsonschema_rs.Draft202012Validator(
                {**schema, "components": self._document["components"]}, validate_formats=True
            )
        return self._validators[key]


def validator_for(document, schema):
    return Draft202012Validator(
        {**schema, "components": document["components"]},
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )


def _options(base_url, token, options):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    # Loading the certificate store is slow, and these clients speak only plain HTTP to loopback.
    defaults = {"timeout": _TIMEOUT_SECONDS, "trust_env": False, "verify": False}
    headers |= options.get("headers", {})
    return defaults | options | {"base_url": base_url, "headers": headers}


def _require(condition, response, fault):
    if not condition:
        request = response.request
        raise ContractViolation(f"{request.method} {request.url} {response.status_code}: {fault}")
