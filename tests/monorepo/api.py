"""A thin client for the monorepo API, and two ways to read its answers."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from tests.monorepo.wire import advertised_refs
from tests.support import PUSH_TOKEN

UNKNOWN_ID = "1234567890" * 4


def ok(response):
    """The `data` of a successful answer."""
    assert response.status_code == 200, response.text
    return response.json()["data"]


def refusal(response):
    """The status and text of a refusal in an envelope."""
    assert response.status_code != 200, response.text
    return response.status_code, response.json()["err_message"]


def coded(response):
    """The status and the stable code of a refusal."""
    status, text = refusal(response)
    return status, text.partition(": ")[0]


def not_allowed(path, import_dir="/third-party"):
    return (
        f'MONO_PATH_NOT_ALLOWED: cannot create "{path}": new paths must be under one of the '
        "monorepo roots (/doc, /project, /release, /third-party); "
        f'paths under "{import_dir}" are ImportRepos, created by pushing a repository to them'
    )


def at_once(call, arguments):
    """The results of `call` for each argument, each called from a thread of its own."""
    arguments = list(arguments)
    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(call, arguments))


class Api:
    def __init__(self, server, token=PUSH_TOKEN, **options):
        self.server = server
        self.token = token
        self.http = server.client(token, **options)

    def using(self, token, **options):
        return Api(self.server, token, **options)

    def url(self, path):
        return self.server.git_url(path, self.token)

    def get(self, route, **query):
        return self.http.get(f"/api/v1{route}", params=query)

    def post(self, route, **body):
        return self.http.post(f"/api/v1{route}", json=body)

    def create(self, path, name, content="text\n", **more):
        fields = {"path": path, "name": name, "content": content, "is_directory": False}
        return self.post("/create-entry", **fields | more)

    def mkdir(self, path, name, **more):
        return self.post("/create-entry", path=path, name=name, is_directory=True, **more)

    def delete(self, path, name, **more):
        return self.post("/delete-entry", path=path, name=name, **more)

    def move(self, from_path, from_name, to_path, to_name, **more):
        source = {"from_path": from_path, "from_name": from_name}
        return self.post("/move-entry", **source, to_path=to_path, to_name=to_name, **more)

    def save(self, path, content="saved\n", commit_message="Save", **more):
        fields = {"path": path, "content": content, "commit_message": commit_message}
        return self.post("/edit/save", **fields | more)

    def provision(self, path):
        return self.post("/path/provision", path=path)

    def remove_import(self, path, **more):
        return self.post("/import-repo/remove", path=path, **more)

    def tag(self, path, name, **more):
        return self.post("/tags", path_context=path, name=name, **more)

    def get_tag(self, path, name):
        return self.get(f"/tags/{quote(name, safe='')}", path=path)

    def delete_tag(self, path, name):
        return self.http.delete(f"/api/v1/tags/{quote(name, safe='')}", params={"path": path})

    def tags(self, path, page=1, per_page=100):
        return ok(self.get("/tags/list", path=path, page=page, per_page=per_page))

    def names(self, path, **query):
        return [item["name"] for item in ok(self.get("/tree", path=path, **query))["tree_items"]]

    def text(self, path, **query):
        return ok(self.get("/blob", path=path, **query))

    def info_refs(self, path, service="git-upload-pack"):
        return self.http.get(f"{quote(path.rstrip('/'))}/info/refs", params={"service": service})

    def refs(self, path):
        return advertised_refs(self.info_refs(path))

    def tip(self, path="/"):
        return self.refs(path)["refs/heads/main"]

    def change_list(self, link):
        return ok(self.get(f"/cl/{link}/detail"))

    def change_lists(self, status="open", page=1, per_page=100, asc=True, **more):
        pagination = {"page": page, "per_page": per_page}
        additional = {"status": status, "asc": asc, **more}
        return ok(self.post("/cl/list", pagination=pagination, additional=additional))

    def changed_files(self, link):
        return {each["path"]: each["action"] for each in ok(self.get(f"/cl/{link}/files-list"))}

    def merge(self, link, **body):
        return self.post(f"/cl/{link}/merge", **body)
