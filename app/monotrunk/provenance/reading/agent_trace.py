"""A commit's sources as an Agent Trace record (github.com/cursor/agent-trace)."""

import uuid

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.provenance.reading.commit import unaudited_commit_provenance
from monotrunk.provenance.service import Provenance
from monotrunk_models.provenance import (
    AgentTrace,
    SourcedFile,
    TraceContributor,
    TraceConversation,
    TraceFile,
)

# The format names a model with its provider in front, which most transcripts leave out.
_PROVIDERS = {"claude": "anthropic", "gpt": "openai", "gemini": "google"}


async def agent_trace(
    provenance: Provenance, caller: Caller, server_url: str, path: str, rev: str = ""
) -> AgentTrace:
    answer = await unaudited_commit_provenance(provenance, caller, path, rev)
    commit = answer["commit"]
    files: list[TraceFile] = [
        {"path": paths.relative(file["path"], commit["scope"])[1:], "conversations": conversations}
        for file in answer["files"]
        if (conversations := _conversations(file, server_url))
    ]
    name = f"monotrunk:{paths.from_root(path)}@{commit['id']}"
    return {
        "version": "0.1",
        "id": str(uuid.uuid5(uuid.NAMESPACE_URL, name)),
        "timestamp": commit["committer"]["time"],
        "vcs": {"type": "git", "revision": commit["id"]},
        "files": files,
        "metadata": {"monotrunk": {"scope": commit["scope"], "truncated": answer["truncated"]}},
    }


def _conversations(file: SourcedFile, server_url: str) -> list[TraceConversation]:
    found: dict[tuple[int, str | None], TraceConversation] = {}
    for each in file["ranges"]:
        if source := each["source"]:
            capture_id, model = source["capture_id"], source["model"]
            url = f"{server_url}/api/v1/agent-capture/sessions/{capture_id}/turns"
            conversation = found.setdefault(
                (capture_id, model), {"url": url, "contributor": _contributor(model), "ranges": []}
            )
            conversation["ranges"].append({"start_line": each["start"], "end_line": each["end"]})
    return list(found.values())


def _contributor(model: str | None) -> TraceContributor:
    if model is None:
        return {"type": "ai"}
    provider = None if "/" in model else _PROVIDERS.get(model.partition("-")[0])
    return {"type": "ai", "model_id": f"{provider}/{model}" if provider else model}
