"""The guide in docs/access.md, run as it is written."""

import re
import time
from pathlib import Path

import tomli_w

from tests.client.shell import Account
from tests.transcripts.samples import ClaudeSession, jsonl

PAGE = Path(__file__).parents[2] / "docs" / "access.md"
CLAUDE = "claude() { echo 'rate = 0.2' > tax.py; }\n"
REVOCATION_SECONDS = 2


def test_a_person_joins_works_equips_an_agent_and_is_offboarded(lab, tmp_path):
    with (
        lab.server({"git": {"anonymous_access": False}}) as node,
        lab.server(beside=node) as other_node,
    ):
        guide = re.search(r"## Setting up a team\n(.*?)\n## ", PAGE.read_text(), re.S)[1]
        blocks = re.findall(r"```sh\n(.*?)```", guide, re.S)
        first_admin, add, work, narrow, agent_starts, offboard = (
            block.replace("https://mono.example.com", node.url) for block in blocks
        )
        admin, person, agent = (Account(tmp_path / name) for name in ("admin", "person", "agent"))

        config = admin.home / "config.toml"
        config.write_text(tomli_w.dumps(node.config | {"base_dir": str(node.data_dir)}))
        admin.shell(f"export MONOTRUNK_CONFIG={config}\n{first_admin}")
        (token,) = admin.shell(add).stdout.splitlines()

        transcript = person.home / ".claude/projects/pay/session.jsonl"
        transcript.parent.mkdir(parents=True)
        transcript.write_bytes(jsonl(ClaudeSession(person.home / "pay").prompt("Add the tax")))
        worked = person.shell(CLAUDE + work, input=token)
        assert re.search(r"/project/pay +Add the tax", worked.stdout)

        person.shell(narrow)
        agent_token = (person.home / "agent-token").read_text().strip()
        (person.home / "agent-token").rename(agent.home / "agent-token")
        agent.shell(agent_starts)
        assert (agent.home / "pay/tax.py").read_text() == "rate = 0.2\n"
        agent.shell("cd pay; git commit --allow-empty -m Try; git push origin HEAD:main")
        agent.shell(
            f"cd pay; git push {node.url}/project/other HEAD:refs/heads/main", succeeds=False
        )

        clients = [each.client(t) for each in (node, other_node) for t in (token, agent_token)]

        def statuses():
            return [client.get("/api/v1/me").status_code for client in clients]

        assert statuses() == [200] * 4
        # In this process, so that the nodes' memory of both tokens is still fresh.
        admin.run(*offboard.split()[1:], MONOTRUNK_SERVER=node.url)
        time.sleep(REVOCATION_SECONDS)
        assert statuses() == [401] * 4
        for account in (person, agent):
            assert "monotrunk login" in account.shell("git -C pay fetch", succeeds=False).stderr
        assert "revoked" in person.shell("monotrunk capture list", succeeds=False).stderr
        assert token not in node.log
