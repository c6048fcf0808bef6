"""The deployment forms, as configurations."""

from monotrunk.config import parse_config
from monotrunk.server.app import deployment_traits
from monotrunk.web.bundle import bundle

PUSH_TOKEN = "test-push-token"
INGEST_TOKEN = "test-ingest-token"

_PUSH_TOKENS = [{"name": "tester", "token": PUSH_TOKEN}]

FORMS = {
    "token": {
        "git": {"push_auth": "token", "push_tokens": _PUSH_TOKENS},
        "agent_capture": {
            "enabled": True,
            "ingest_tokens": [{"name": "agent", "token": INGEST_TOKEN}],
        },
    },
    "open": {"git": {"push_auth": "none"}},
    "private": {
        "git": {"push_auth": "token", "anonymous_access": False, "push_tokens": _PUSH_TOKENS}
    },
    "review": {"git": {"push_tokens": _PUSH_TOKENS}},
    "protected": {
        "git": {"push_auth": "token", "push_tokens": _PUSH_TOKENS},
        "monorepo": {
            "tag_pushes": True,
            "protected": [
                {"path": "/project/app/doc", "checks": ["tests"]},
                {"path": "/third-party/vendor"},
            ],
        },
    },
}


def merged(base, overrides):
    """Tables merge, other values replace, and None removes a key."""
    result = dict(base)
    for key, value in overrides.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(result.get(key, {}), value)
        else:
            result[key] = value
    return result


def document_of(form):
    """The OpenAPI document that a server in this form serves."""
    return bundle(deployment_traits(parse_config(FORMS[form])))
