"""The command behind `tools/accuracy`."""

import signal
from collections import Counter
from pathlib import Path

import click

from monotrunk.transcripts.line_keys import is_telling, line_key
from tests.provenance.accuracy.delivery import Delivery
from tests.provenance.accuracy.git_ai import Comparison
from tests.provenance.accuracy.scoring import PEOPLE, Score, verdicts_on
from tests.provenance.accuracy.story import Story
from tests.support import Git, open_lab
from tests.support.tokens import admin_token

OUTCOMES = ("right", "wrong", "unattributed")


@click.group()
def main():
    """Measures how often a line leads to the prompt that wrote it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the lab is removed.


@main.command()
@click.argument("seeds", nargs=-1, type=int, required=True)
@click.option("--tasks", default=100, show_default=True, help="Pieces of work in each story.")
@click.option("--misses", is_flag=True, help="Print each line that is not answered right.")
def simulate(seeds, tasks, misses):
    """Tells each seed's story to a new server."""
    verdicts, happened, wrong = [], Counter(), Counter()
    with open_lab(shortcuts=True) as lab:
        for seed in seeds:
            story = Story(Git(lab.new_directory()), seed, tasks)
            with lab.server() as server:
                delivery = Delivery(story, server, lab.new_directory())
                for event in story.events:
                    delivery.send(event, server)
                own = list(verdicts_on(story, server.client(admin_token(server), "/api/v1")))
            for verdict in filter(lambda each: misses and each.is_miss, own):
                click.echo(verdict)
            click.echo(f"Seed {seed}: {Score(own)}")
            verdicts += own
            wrong.update(_kind_of_wrong(story, each) for each in own if each.outcome == "wrong")
            happened += story.happened

    score = Score(verdicts)
    click.echo(", ".join(f"{what}: {times}" for what, times in sorted(happened.items())))
    click.echo(f"{'Lines of':12}" + "".join(f"{each:>14}" for each in OUTCOMES))
    for writer in sorted(score.by_writer, key=lambda each: (each == PEOPLE, each)):
        click.echo(f"{writer:12}" + "".join(f"{score.by_writer[writer][o]:14}" for o in OUTCOMES))
    click.echo(f"In all: {score}")
    for kind, lines in wrong.most_common():
        click.echo(f"{lines / score.overall.total():6.2%} wrong: {kind}")


def _kind_of_wrong(story, verdict):
    if verdict.answer in story.unrecorded_overwrites:
        return "names a prompt for which Cursor overwrote a file"
    if not is_telling(line_key(verdict.line.text)):
        return "a bracket or the like"
    if verdict.line.made_by == "second attempt":
        return "discarded work that was written again word for word"
    return "the same text, written twice"


@main.command("git-ai")
@click.argument("repository", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="Print each line on which the two differ.")
def git_ai(repository, misses):
    """Compares with the notes of git-ai, in a REPOSITORY that has fetched refs/notes/ai."""
    with open_lab(shortcuts=True) as lab, lab.server() as server:
        comparison = Comparison(Git(repository.resolve()), server, lab.new_directory())
    for line in (*(comparison.misses if misses else ()), *comparison.report()):
        click.echo(line)


main(prog_name="tools/accuracy")
