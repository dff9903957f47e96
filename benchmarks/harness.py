"""What the benchmark scripts share: the public data, measurement, and the page that holds every figure."""

import csv
import fcntl
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from intentry.core.records import LABEL_SEPARATOR, Record

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("INTENTRY_SHARED", ROOT.parent / "shared"))
DATA = SHARED / "data"
INTENTRY = Path(sys.executable).with_name("intentry")
PAGE = ROOT / "docs" / "benchmarks.md"


def rows(name: str, split: str) -> list[dict[str, str]]:
    with (DATA / name / f"{split}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def records(name: str, split: str) -> list[Record]:
    """A split as records. An empty label cell gives a record with no intents and no mark."""
    return [
        Record(
            row["text"],
            tuple(filter(None, row.get("labels", "").split(LABEL_SEPARATOR))),
            domain=row.get("domain") or None,
        )
        for row in rows(name, split)
    ]


def pool(lines: int | None = None) -> list[str]:
    with gzip.open(DATA / "pool" / "pool.txt.gz", "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in islice(file, lines)]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_gb: float
    output: str


def measure(command: Sequence[object], **environment: str) -> Run:
    """Run a command to its end in a process of its own, so that its peak memory is its own too."""
    # A child's peak starts from its parent's size at the fork, so a small go-between does the forking.
    go_between = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[2:]); "
        "it = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "open(sys.argv[1], 'w').write(f'{it.ru_utime + it.ru_stime} {it.ru_maxrss}'); sys.exit(code)"
    )
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", go_between, peak.name, *map(str, command)],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        cpu_seconds, kilobytes = map(float, peak.read().split())
        return Run(time.perf_counter() - start, cpu_seconds, kilobytes * 1024 / 1e9, done.stdout)


def intentry(*arguments: object, **environment: str) -> Run:
    return measure([INTENTRY, *arguments], **environment)


def first_release(folder: Path) -> dict[str, str]:
    """Unpack version 0.1.0 from the repository's history, and give the environment in which `intentry` is that."""
    archive = subprocess.check_output(["git", "archive", "0b85f13", "src"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return {"PYTHONPATH": str(folder / "src")}


def table(header: Sequence[str], body: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, body)])


def marking_seen(block: str) -> str:
    """A table with a dagger on each row for a set that the encoder's adapter was trained on."""
    return re.sub(r"(?m)^(\| `?(?:clinc|hwu64)[^|]*?) \|", r"\1 † |", block)


def publish(script: str, title: str, *blocks: str, uses_adapter: bool = False) -> None:
    """Print a script's section (method first, then tables) and write it over the last one on the benchmark page."""
    name = Path(script).stem
    blocks = tuple(map(marking_seen, blocks)) if uses_adapter else blocks
    body = "\n\n".join([f"## {title}", *(block.strip() for block in blocks), f"`python -m benchmarks.{name}`"])
    print(body)
    section = f"<!-- {name} -->\n{body}\n<!-- /{name} -->"
    with PAGE.open("r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        page, found = re.subn(f"(?s)<!-- {name} -->.*?<!-- /{name} -->", lambda _: section, file.read())
        file.seek(0)
        file.write(page if found else f"{page}\n{section}\n")
        file.truncate()
