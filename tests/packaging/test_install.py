"""The built package, outside the checkout, as the README's reader meets it."""

import ast
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import Git
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run(*command, cwd):
    finished = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def build(target, source, directory):
    run(sys.executable, "-m", "hatchling", "build", "-t", target, "-d", directory, cwd=source)
    (built,) = directory.iterdir()
    return built


@pytest.fixture(scope="module")
def installed(lab):
    """A directory whose .venv has the wheel, built from the sdist, and borrows its dependencies."""
    home = lab.new_directory()
    (home / "source").mkdir()
    run("tar", "-xzf", build("sdist", ROOT, home / "sdist"), cwd=home / "source")
    (source,) = (home / "source").iterdir()
    wheel = build("wheel", source, home / "wheel")
    venv.create(home / ".venv", symlinks=True)
    python = home / ".venv/bin/python"
    # Python reads no .pth file in a directory added this way, so the checkout stays out of reach.
    (site,) = (home / ".venv/lib").glob("*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(python, "-I", "-m", "installer", wheel, cwd=home)
    found = run(python, "-I", "-c", "import monotrunk; print(monotrunk.__file__)", cwd=home)
    assert Path(found.strip()).is_relative_to(site)
    return home


def test_the_tour_runs_as_written_on_the_wheel(installed):
    readme = (ROOT / "README.md").read_text()
    tour = re.search(r"## A two-minute tour.*?```sh\n(.*?)```", readme, re.DOTALL)[1]
    with Server(installed, config=None) as server:
        server.command = [installed / ".venv/bin/monotrunk"]
        server.data_dir = installed / ".local/share/monotrunk"
        server.start()
        finished = subprocess.run(
            ["bash", "-e", "-c", tour.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")],
            cwd=installed,
            env=Git(installed).environment | {"TMPDIR": str(installed), "COLUMNS": "120"},
            capture_output=True,
            text=True,
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        for page in ("/swagger-ui", "/project/hello/hello.py", "/-/static/pages.css"):
            assert server.client().get(page).status_code == 200
    (clone,) = installed.glob("*/hello")
    assert Git(clone)("ls-files").split() == ["NOTES.md", "hello.py"]
    assert re.search(r"/project/hello +Greet me", finished.stdout)
    # What the README shows of `why`, apart from ids, names and times.
    shown = re.search(r"```\n(hello.py:2 .*?)```", readme, re.DOTALL)[1]
    assert shown[shown.index("Prompt") : shown.index("More")] in finished.stdout


def test_the_dependencies_are_exactly_what_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = map(Requirement, project["dependencies"])
    declared = {canonicalize_name(r.name) for r in needed if not r.marker or r.marker.evaluate()}
    modules = set()
    for file in (ROOT / "app").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                modules |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    modules -= {*sys.stdlib_module_names, "monotrunk", "monotrunk_models"}
    modules.discard("backports" if sys.version_info >= (3, 14) else "compression")  # Not run here.
    imported = {canonicalize_name(providers[module][0]) for module in modules}
    imported = {name for name in imported if not name.startswith("types-")}
    # These come with aiobotocore and uvicorn[standard], which choose their versions.
    assert imported - declared == {"aiohttp", "botocore", "uvloop"}
    assert declared - imported == {"swagger-ui-py"}  # Only its static files are served.


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / target if target else page).read_text(errors="replace")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
        assert not anchor or anchor in anchors, f"{target}#{anchor}"
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text()
