"""A reader of the change feed."""

from tests.monorepo.commits import landed

MAIN = "refs/heads/main"


class Follower:
    """Starts at the end."""

    def __init__(self, api, path):
        self.api, self.path, self.cursor = api, path, "now"
        assert self.read() == []

    def request(self, **query):
        return self.api.get("/changes", path=self.path, cursor=self.cursor, **query)

    def read(self, **query):
        page = landed(self.request(**query))
        self.cursor = page["next_cursor"]
        return page["items"]

    def brief(self, *fields, **query):
        """The same, with only these fields of each item."""
        return [tuple(item[field] for field in fields) for item in self.read(**query)]

    def changed(self, **query):
        return [item["changed_paths"] for item in self.read(**query)]
