"""Holds the nodes' logs to what the faults explain."""

import json

_STORES = ("database", "the S3 server")


class Logs:
    def __init__(self, nodes):
        self._lines_read = dict.fromkeys(nodes, 0)
        self._excuses, self._earlier_excuses = [], []

    def excuse(self, node, *causes):
        """For this fault and, since background work may outlast it, the next."""
        self._excuses += [(node, cause) for cause in causes]

    def check(self):
        """Reads what is new. Called once after each fault."""
        excuses = self._earlier_excuses + self._excuses
        for node, start in self._lines_read.items():
            lines = node.log.split("\n")[start:-1]
            self._lines_read[node] += len(lines)
            causes = (*_STORES, *(cause for each, cause in excuses if each is node))
            records = [json.loads(line) for line in lines if line.startswith("{")]
            unexplained = [record for record in records if _is_unexplained(record, causes)]
            assert not unexplained, json.dumps(unexplained[:5], indent=1)
        self._earlier_excuses, self._excuses = self._excuses, []


def _is_unexplained(record, causes):
    """An error, or an outage of something that no fault took down."""
    return record["level"] == "error" or not record.get("cause", "database").startswith(causes)
