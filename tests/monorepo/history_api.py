"""Reading the history routes, and Git's answers in the same form."""

import re


def ask(api, route, path, **query):
    response = api.get(f"/history/{route}", path=path, **query)
    assert response.status_code == 200, response.text
    return response.json()


def status(api, route, path, **query):
    return api.get(f"/history/{route}", path=path, **query).status_code


def logged(api, path, field="id", **query):
    """Over all pages."""
    found, cursor = [], {}
    while True:
        page = ask(api, "log", path, **query, **cursor)
        found += [commit[field] for commit in page["items"]]
        if page["next_cursor"] is None:
            return found
        cursor = {"cursor": page["next_cursor"]}


def blamed(api, path, field="id", **query):
    """For each line."""
    lines = []
    for each in ask(api, "blame", path, **query)["ranges"]:
        assert each["start"] == len(lines) + 1
        lines += [each["commit"][field]] * (each["end"] - each["start"] + 1)
    return lines


def git_blamed(repository, file, revision="HEAD"):
    printed = repository("blame", "--porcelain", revision, "--", file)
    return re.findall(r"^([0-9a-f]{40}) \d+ \d+", printed, re.MULTILINE)


def numbered(word, count=30):
    return "".join(f"{word} {number}\n" for number in range(count))
