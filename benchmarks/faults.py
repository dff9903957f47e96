"""kill -9 at random moments, and eight labellers at work beside an import and a training."""

import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.harness import DATA, INTENTRY, intentry, pool, publish, records, table
from intentry import Detector, Project
from intentry.project.selection import Selection
from intentry.store import versions
from intentry.store.database import Database
from intentry.store.location import Location
from intentry.store.schema import SCHEMA_VERSION
from tests.postgres import Postgres, find_programs
from tests.store.migrations import next_migrations

KILLS = 6
SECONDS = 60
METHOD = f"""
Each kind of work is run once to time it, then killed with SIGKILL {KILLS} times, at seeded random moments of the second
half of that time (the first half is mostly start-up). After each kill the project must open with every acknowledged
label and either all of an import or none, and the earlier model in the output folder must load and answer. The
migration is a made-up next one that rebuilds the utterances table.

Then eight processes take items from the queue and label them for {SECONDS} seconds, while 30,000 lines of `pool` are
imported and a detector is trained. Each prints a label once its save has returned. Labels that the import then
passes on to new members of a family are not counted.
"""


def label(location: str, author: str, seconds: str) -> None:
    """A labeller's process."""
    until = time.monotonic() + float(seconds)
    with Project(location, author=author) as project:
        intents = list(project.workspace.state().intents)
        while time.monotonic() < until:
            for item in project.queue.next(10):
                intent = random.choice(intents)
                project.labels.answer(Selection(utterances=[item.family.id], read=True), [intent])
                print(item.family.id, intent, flush=True)


def migrate(location: str, migrations: str) -> None:
    with Project(location) as project:
        versions.upgrade(project.workspace.store.database, "9000", Path(migrations))


def ourselves(job: Callable[..., None], *arguments: object) -> list[object]:
    return [sys.executable, "-m", "benchmarks.faults", job.__name__, *arguments]


def start(command: list[object]) -> subprocess.Popen[str]:
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def acknowledged(output: str) -> set[tuple[int, ...]]:
    return {tuple(map(int, line.split())) for line in output.splitlines(keepends=True) if line.endswith("\n")}


def stored(project: Project, author: str) -> set[tuple[int, int]]:
    opinions = project.workspace.state().labels.opinions
    votes = ((id_, vote) for id_, said in opinions.items() for who, it in said if who == author for vote in it.votes)
    # An import passes a person's labels on to new members of their families, under that person's name.
    return {(id_, vote.intent) for id_, vote in votes if vote.yes and vote.origin != "inherited"}


def prepare(location: object, folder: Path) -> None:
    """banking77 train, with one row in ten labelled and the vectors cached."""
    with (folder / "log.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((it.text, "" if n % 10 else it.intents[0]) for n, it in enumerate(records("banking77", "train")))
        csv.writer(file).writerows([("text", "labels"), *rows])
    intentry("import", location, folder / "log.csv")
    intentry("train", location, "-o", folder / "model")


def kills(folder: Path) -> list[list[object]]:
    prepare(original := folder / "original.intentry", folder)
    with Project(original) as project:
        before, labels = project.stats().utterances, stored(project, project.workspace.actor.author)
    path, model, moments = folder / "victim.intentry", folder / "model", random.Random(0)
    extra = len(records("hwu64", "train"))
    work = {
        "import": [INTENTRY, "import", path, DATA / "hwu64" / "train.csv"],
        "labelling": ourselves(label, path, "victim", 4),
        "discover": [INTENTRY, "discover", path],
        "train": [INTENTRY, "train", path, "-o", model],
        "migration": ourselves(migrate, path, next_migrations(folder, recreate="always")),
    }
    body = []
    for name, command in work.items():
        whole, killed, intact = None, 0, 0
        while killed < KILLS:
            for leftover in folder.glob("victim.intentry*"):
                leftover.unlink()
            shutil.copy(original, path)
            began, process = time.monotonic(), start(command)
            if whole:
                time.sleep(whole * moments.uniform(0.5, 1))
                process.kill()
            output = process.communicate()[0]
            whole = whole or time.monotonic() - began
            if process.returncode != -9:
                assert process.returncode == 0, name
                whole = min(whole, time.monotonic() - began) * 0.95
                continue
            killed += 1
            # A migration that ended just before the kill leaves a project too new for this code, and its backup.
            backup = path.with_name(f"{path.name}.schema-{SCHEMA_VERSION}.backup")
            with Project(backup if _is_migrated(path) else path) as project:
                intact += (
                    project.stats().utterances in (before, before + extra * (name == "import"))
                    and labels <= stored(project, project.workspace.actor.author)
                    and (name != "labelling" or acknowledged(output) <= stored(project, "victim"))
                    and Detector.load(model).predict(["where is my new card"])[0].best is not None
                )
        body.append([name, killed, intact])
    return body


def _is_migrated(path: Path) -> bool:
    database = Database(Location.parse(path))
    with closing(database), database.read() as connection:
        return versions.stored_version(database, connection) != SCHEMA_VERSION


def crowd(name: str, location: object, folder: Path) -> list[object]:
    prepare(location, folder)
    (folder / "pool.txt").write_text("\n".join(pool(30_000)), encoding="utf-8")
    authors = [f"labeller {n}" for n in range(8)]
    processes = [start(ourselves(label, location, author, SECONDS)) for author in authors]
    processes.append(start([INTENTRY, "train", location, "-o", folder / "model"]))
    processes.append(start([INTENTRY, "import", location, folder / "pool.txt"]))
    outputs = [process.communicate()[0] for process in processes]
    with Project(str(location)) as project:
        pairs = [(acknowledged(output), stored(project, it)) for it, output in zip(authors, outputs, strict=False)]
    errors = sum(process.returncode != 0 for process in processes)
    return [name, errors, sum(len(said) for said, _ in pairs), sum(len(said ^ kept) for said, kept in pairs)]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.setdefault("INTENTRY_CACHE", str(folder / "cache"))
        killed, server = kills(folder), Postgres(find_programs())
        try:
            crowds = [
                crowd("SQLite", folder / "team.intentry", folder),
                crowd("PostgreSQL", server.new_database(), folder),
            ]
        finally:
            server.remove()
    publish(
        __file__,
        "Faults",
        METHOD,
        table(["Work", "Kills", "Whole afterwards"], killed),
        table(["Database", "Processes that failed", "Labels acknowledged", "Differences from those stored"], crowds),
    )


if __name__ == "__main__":
    {"label": label, "migrate": migrate}[sys.argv[1]](*sys.argv[2:]) if sys.argv[1:] else main()
