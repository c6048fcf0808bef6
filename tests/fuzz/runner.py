"""Runs schemathesis against a real server in each deployment form."""

import json
import os
import re
import signal
import subprocess
import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

import click
import tomli_w
from prometheus_client.parser import text_string_to_metric_families

from monotrunk.web.bundle import operations
from tests.fuzz.world import issue_tokens, populate
from tests.support import FORMS, open_lab
from tests.support.forms import document_of

ROOT = Path(__file__).parents[2]
# Each is a deployment form, with changes to its configuration.
FUZZ_FORMS = {form: (form, None) for form in FORMS} | {
    "confined": ("token", {"git": {"anonymous_access": False}}),
}
SHORT_RUN_EXAMPLES = 10
# Otherwise the order within sets, and with it what a seed draws, differs from run to run.
SAME_ORDER = {"PYTHONHASHSEED": "0"}
# The contract says that this one is always refused in that form.
NEVER_SUCCEEDS = {"open": {"removeImportRepo"}}
# From `token`: once a caller is in, a body meets the same code.
ONLY_ADMISSION_DIFFERS = {"open", "private"}
# A part of schemathesis's report that says what is wrong, up to the heading of the next.
FINDINGS = re.compile(r"^=+ (?:ERRORS|FAILURES) =+\n(.*?)(?=^=+ \S.* =+$|\Z)", re.M | re.S)
FINDING_WIDTH = 2000


def answers(server):
    """How often each operation has answered with each status, by the server's own count."""
    families = text_string_to_metric_families(server.client().get("/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return Counter(
        {
            (sample.labels["operation"], sample.labels["status"]): int(sample.value)
            for sample in samples
            if sample.name == "monotrunk_requests_total"
        }
    )


def operation_ids(document):
    return {each["operationId"] for *_, each in operations(document)}


def covered_before(form):
    """The operations whose coverage phase belongs to an earlier form, whether or not that runs."""
    covered = set()
    for earlier in takewhile(form.__ne__, FUZZ_FORMS):
        mounted = operation_ids(document_of(FUZZ_FORMS[earlier][0]))
        covered |= mounted - NEVER_SUCCEEDS.get(earlier, set())
    return covered - NEVER_SUCCEEDS.get(form, set())


def repeated_phases(form, operation):
    """Switches off what would only repeat the work of an earlier form."""
    # This phase walks the bounds of each schema, so it sends the same in every form.
    phases = {"coverage": {"enabled": False}}
    # Preparing to generate bodies is most of a short run.
    if "requestBody" in operation and form in ONLY_ADMISSION_DIFFERS:
        phases["fuzzing"] = {"enabled": False}
    return phases


def findings_in(report):
    """What failed and how to repeat it, or the end of a report that has no such part."""
    lines = "".join(FINDINGS.findall(report)).splitlines() or report.splitlines()[-30:]
    return [line[:FINDING_WIDTH] for line in lines if line.strip()]


def keep_unicode_tables(directory):
    """Hypothesis takes seconds to work these out, and writes them by way of `tmp`."""
    (directory / ".hypothesis").mkdir()
    for name in ("unicode_data", "tmp"):
        kept = ROOT / ".hypothesis" / name
        kept.mkdir(parents=True, exist_ok=True)
        (directory / ".hypothesis" / name).symlink_to(kept)


def fuzz(lab, form, options, covered_elsewhere):
    """The full report, the number of requests, and what is wrong."""
    deployment, changes = FUZZ_FORMS[form]
    with lab.server(changes, form=deployment) as server:
        mounted = operation_ids(server.document)
        tokens = issue_tokens(server, is_confined=form == "confined")
        settings, real_ids = populate(server, tokens)
        settings |= tomllib.loads((ROOT / "schemathesis.toml").read_text())
        settings["hooks"] = str(ROOT / settings["hooks"])
        settings["operations"] += [
            {"include-operation-id": each["operationId"], "phases": repeated_phases(form, each)}
            for *_, each in operations(server.document)
            if each["operationId"] in covered_elsewhere
        ]
        # In a directory of its own, so that nothing that schemathesis remembers affects a run.
        (server.directory / "schemathesis.toml").write_text(tomli_w.dumps(settings))
        keep_unicode_tables(server.directory)
        before = answers(server) + Counter({("getMetrics", "200"): 1})
        command = [sys.executable, "-m", "schemathesis.cli", "run"]
        finished = subprocess.run(
            [*command, f"{server.url}/api/openapi.json", *options],
            env=server.environment | SAME_ORDER | tokens | {"REAL_IDS": json.dumps(real_ids)},
            cwd=server.directory,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        seen = answers(server) - before

    succeeded = {name for name, status in seen if status.startswith("2")}
    unproven = mounted - succeeded - NEVER_SUCCEEDS.get(form, set())
    faults = findings_in(finished.stdout) or ["no report"] if finished.returncode else []
    faults += [f"{name} never answered 2xx" for name in sorted(unproven)]
    errors = [each for each in server.log_records if each["level"] == "error"]
    faults += [f"the server logged an error: {each}" for each in errors[:5]]

    lines = [finished.stdout]
    for name in sorted(mounted):
        counts = (f"{status} x{n}" for (each, status), n in sorted(seen.items()) if each == name)
        lines.append(f"  {name:24}{', '.join(counts)}")
    return "\n".join(lines), seen.total(), faults


@click.command()
@click.argument("forms", nargs=-1, type=click.Choice(list(FUZZ_FORMS)))
@click.option("--minutes", type=click.IntRange(min=1), help="A long run, with a random seed.")
@click.option("--seed", type=int, help="Repeat an earlier run.  [default: 1 in a short run]")
@click.option("--verbose", is_flag=True, help="Print each form's whole report.")
def main(forms, minutes, seed, verbose):
    """Fuzz a real server against its own contract, in the given forms or in all of them."""
    forms = forms or tuple(FUZZ_FORMS)
    if minutes:
        options = [f"--max-time={minutes * 60}"]
    else:
        options, seed = [f"--max-examples={SHORT_RUN_EXAMPLES}"], 1 if seed is None else seed
    options += [] if seed is None else [f"--seed={seed}"]
    click.echo(f"Fuzzing {', '.join(forms)}", err=True)
    failures = []

    def fuzz_form(form):
        return fuzz(lab, form, options, set() if minutes else covered_before(form))

    at_once = len(forms) if minutes else os.cpu_count()
    with open_lab(shortcuts=not minutes) as lab, ThreadPoolExecutor(at_once) as pool:
        for form, (report, requests, faults) in zip(forms, pool.map(fuzz_form, forms), strict=True):
            if verbose or (faults and minutes):  # A long run's report has its seed.
                click.echo(report)
            click.echo(f"{form}: {'FAILED' if faults else 'passed'} after {requests} requests")
            failures += [f"\nFindings in {form}:", *faults] if faults else []
    # Last, so that they survive in a log that keeps only its end.
    for line in failures:
        click.echo(line)
    sys.exit(bool(failures))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the lab is removed.
    main(prog_name="tools/fuzz")
