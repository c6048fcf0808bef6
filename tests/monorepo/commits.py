"""Requests to the commit route, and ways to read its answers."""


def write(path, content="text\n", **more):
    return {"op": "write", "path": path, "content": content, **more}


def move(path, to, **more):
    return {"op": "move", "path": path, "to": to, **more}


def delete(path, **more):
    return {"op": "delete", "path": path, **more}


def commit(api, *changes, message="Change", **more):
    return api.post("/commit", message=message, changes=changes, **more)


def landed(response):
    assert response.status_code == 200, response.text
    return response.json()


def refused(response):
    assert response.status_code != 200, response.text
    return response.status_code, response.json()["error"]["message"]
