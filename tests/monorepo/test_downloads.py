"""`/raw` and `/archive` give what `git cat-file` and `git archive` give in a clone."""

import io
import tarfile

import pytest

from tests.monorepo.api import UNKNOWN_ID, ok
from tests.monorepo.repositories import blob_id, publish
from tests.monorepo.sample_files import AWKWARD_NAMES, FILES
from tests.support.archives import unpacked

FORMATS = pytest.mark.parametrize("form", ["tar.gz", "zip"])


def output(repository, *arguments):
    finished = repository.run(*arguments, text=False, env={"TZ": "UTC"})
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def raw(api, path, headers=None, method="GET"):
    return api.http.request(method, "/api/v1/raw", params={"path": path}, headers=headers)


def archive(api, path, **query):
    return api.get("/archive", path=path, **query).raise_for_status().content


def test_every_file_is_its_blob_and_no_browser_would_show_it(trunk, samples):
    path, clone, _ = samples
    for name in [*FILES, "link"]:
        response = raw(trunk, f"{path}/{name}")
        content = output(clone, "cat-file", "blob", f"HEAD:{name}")
        assert response.content == content, name
        assert response.headers["etag"] == f'"{blob_id(content)}"'
        assert response.headers["content-length"] == str(len(content))
        assert response.headers["content-type"] == "application/octet-stream"
        assert response.headers["x-content-type-options"] == "nosniff"
        assert "x-evil" not in response.headers


@pytest.mark.parametrize(
    ("name", "disposition"),
    [
        ("page.html", 'filename="page.html"'),
        ("grüße/€.txt", "filename=\"_.txt\"; filename*=UTF-8''%E2%82%AC.txt"),
        ('q"; x=\\y', "filename=\"q___x__y\"; filename*=UTF-8''q%22%3B%20x%3D_y"),
    ],
)
def test_a_name_is_escaped_in_its_header(trunk, samples, name, disposition):
    response = raw(trunk, f"{samples[0]}/{name}")
    assert response.headers["content-disposition"] == f"attachment; {disposition}"


def test_a_revision_is_read_back(trunk, samples):
    path, _, first = samples
    assert trunk.get("/raw", path=f"{path}/src/main.py", rev=first).text == "old needle\n"
    assert unpacked(archive(trunk, f"{path}/src", rev=first))["main.py"] == b"old needle\n"


@pytest.mark.parametrize("route", ["/raw", "/archive", "/search/code"])
def test_what_is_not_there_is_404(trunk, samples, route):
    path = samples[0]
    absent = ["nothing", "module", "src/../README.md", "README.md/x", "--all", "src/*"]
    queries = [{"path": f"{path}/{name}"} for name in absent]
    revisions = [UNKNOWN_ID, "--output=x", "HEAD~", "main:src"]
    queries += [{"path": f"{path}/README.md", "rev": rev} for rev in revisions]
    for query in queries:
        assert trunk.get(route, q="x", **query).json()["error"]["code"] == "not_found", query
    assert trunk.get(route, q="x", path=f"{path}/a\0").status_code == 400


def test_a_directory_has_no_bytes(trunk, samples):
    assert raw(trunk, f"{samples[0]}/src").status_code == 404


def test_a_copy_that_is_current_is_not_sent_again(trunk, samples):
    path = f"{samples[0]}/large.bin"
    head = raw(trunk, path, method="HEAD")
    assert (head.content, head.headers["content-length"]) == (b"", "3000001")
    etag = head.headers["etag"]
    for held in (etag, f'"other", W/{etag}', "*"):
        response = raw(trunk, path, {"if-none-match": held, "range": "bytes=0-0"})
        assert (response.status_code, response.headers["etag"]) == (304, etag)
    assert raw(trunk, path, {"if-none-match": '"other"'}).content == FILES["large.bin"]


@pytest.mark.parametrize("name", ["page.html", "large.bin"])
def test_ranges(trunk, samples, name):
    path, content = f"{samples[0]}/{name}", (samples[1].path / name).read_bytes()
    size, etag = len(content), f'"{blob_id(content)}"'
    parts = {
        "0-0": (0, 1),
        f"3-{size - 2}": (3, size - 1),
        f"{size // 2}-": (size // 2, size),
        f"5-{10**25}": (5, size),
        "-4": (size - 4, size),
        f"-{size + 1}": (0, size),
    }
    for asked, (start, stop) in parts.items():
        response = raw(trunk, path, {"range": f"bytes={asked}", "if-range": etag})
        assert (response.status_code, response.content) == (206, content[start:stop])
        assert response.headers["content-range"] == f"bytes {start}-{stop - 1}/{size}"
    for asked in (f"{size}-", f"{10**25}-{10**26}", "-0"):
        response = raw(trunk, path, {"range": f"bytes={asked}"})
        assert (response.status_code, response.headers["content-range"]) == (416, f"bytes */{size}")
    ignored = [{"range": each} for each in ("bytes=3-2", "bytes=-", "bytes=0-1,4-5", "lines=1-2")]
    for headers in [*ignored, {"range": "bytes=0-0", "if-range": '"other"'}]:
        response = raw(trunk, path, headers)
        assert (response.status_code, response.content) == (200, content)


@FORMATS
def test_an_archive_is_byte_for_byte_that_of_a_clone(trunk, samples, form):
    path, clone, _ = samples
    response = trunk.get("/archive", path=path, format=form)
    assert response.content == output(clone, "archive", f"--format={form}", "HEAD")
    name = f"{path.rpartition('/')[2]}.{form}"
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'
    assert unpacked(response.content).keys() >= set(AWKWARD_NAMES)


@FORMATS
@pytest.mark.parametrize("name", ["src", "-d", "grüße", "v1-3-gfdcff9b"])
def test_a_directory_without_a_tip(trunk, samples, form, name):
    path, clone, _ = samples
    expected = output(clone, "archive", f"--format={form}", f"HEAD:{name}/")
    assert unpacked(archive(trunk, f"{path}/{name}", format=form)) == unpacked(expected)


def test_a_single_file_keeps_its_mode_and_has_the_commits_time(trunk, samples):
    path, clone, _ = samples
    with tarfile.open(fileobj=io.BytesIO(archive(trunk, f"{path}/src0"))) as files:
        found = [(each.name, each.mode & 0o100, each.mtime) for each in files]
    assert found == [("src0", 0o100, int(clone("log", "-1", "--format=%ct")))]


def test_export_ignore_counts_and_export_subst_does_not(trunk, git, place):
    attributes = "hidden export-ignore\nversion export-subst\n"
    publish(
        git, trunk, place, {".gitattributes": attributes, "hidden": "", "version": "$Format:%H$"}
    )
    expected = {".gitattributes": attributes.encode(), "version": b"$Format:%H$"}
    assert unpacked(archive(trunk, place)) == expected


def test_above_an_import_it_is_as_in_a_clone_of_the_root(trunk, git, import_path):
    publish(git, trunk, f"{import_path}/lib", {"a.c": "needle\n"})
    assert unpacked(archive(trunk, import_path)).keys() == {"lib", "lib/.gitkeep"}
    assert trunk.get("/search/code", q="needle", path=import_path).json()["items"] == []
    ok(trunk.save(f"{import_path}/lib/a.c", "saved\n"))
    assert unpacked(archive(trunk, f"{import_path}/lib")) == {"a.c": b"saved\n"}


def test_an_unknown_format_is_refused(trunk):
    assert trunk.get("/archive", path="/project", format="tar --remote=x").status_code == 400
