"""Import and discover on `pool`, through the real commands. Two other sizes may be given as arguments."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from benchmarks.harness import intentry, pool, publish, rows, table
from intentry.core.neighbours import approximately_nearest, nearest
from intentry.discover.geometry import NEIGHBOURS, sample
from intentry.project.exploring.feedback import Query
from intentry.project.feature_space import feature_space
from intentry.project.project import Project

ADDED = 1000


def encoded(cache: Path) -> int:
    return sum(safe_open(shard, "numpy").get_slice("keys").get_shape()[0] for shard in cache.glob("vectors/*/*"))


def run_commands(project: Path, cache: Path, lines: list[str], added: list[str]) -> dict[str, float]:
    log, figures = project.with_suffix(".txt"), {"Lines": len(lines)}
    for which, content in [("First", lines), ("Second", lines + added)]:
        log.write_text("\n".join(content) + "\n", encoding="utf-8")
        before = encoded(cache)
        imported, discovered = intentry("import", project, log), intentry("discover", project)
        figures |= {
            f"{which} import, s": imported.seconds,
            f"{which} discover, s": discovered.seconds,
            f"{which} discover, texts encoded": encoded(cache) - before,
            f"{which} run, peak GB": max(imported.peak_gb, discovered.peak_gb),
        }
    return figures


def slow_end(action: Callable[[int], object], arguments: list[int]) -> str:
    seconds = []
    for argument in arguments:
        start = time.perf_counter()
        action(argument)
        seconds.append(time.perf_counter() - start)
    return f"{1000 * np.percentile(seconds, 95):.0f} ms"


def explore(path: Path) -> list[list[object]]:
    with Project(path) as project:
        corpus, clusters = project.workspace.corpus(), project.clusters
        points = feature_space(project.workspace, corpus).points(np.arange(corpus.family_count))
        queries = points[sample(len(points), 2000)]
        # The first of each query's neighbours is itself.
        exact, found = (it(queries, points, NEIGHBOURS + 1).indices for it in (nearest, approximately_nearest))
        recall = float((exact[:, 1:, None] == found[:, None, :]).any(axis=2).mean())
        ids = [cluster.id for cluster in clusters.list().clusters]
        clusters.get(ids[0])
        reading = slow_end(clusters.get, ids[:40])
        cutting = slow_end(clusters.recut, np.geomspace(2, 2000, 40).astype(int).tolist())
        project.feedback.round(Query(yes=[1]))
        finding = slow_end(lambda at: project.feedback.round(Query(yes=range(at, at + 14), no=[at + 20])), ids[:40])
    return [
        [f"Recall of the {NEIGHBOURS} nearest neighbours (faiss, 2,000 queries)", recall],
        ["Re-cut and name the 100 largest clusters, 95th percentile", cutting],
        ["Open a cluster, 95th percentile", reading],
        ["A round of Find more, 95th percentile", finding],
    ]


def main(sizes: list[int]) -> None:
    small, large = sizes or (10_000, 100_000)
    everything = pool()
    logs = [everything[-small:], everything[:large]]  # they share no line, so both are encoded from cold
    extra = [" ".join(row["text"].split()) for row in rows("banking77", "test")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["INTENTRY_CACHE"] = str(cache := folder / "cache")
        runs = [
            run_commands(folder / f"{at}.intentry", cache, lines, extra[at * ADDED :][: min(ADDED, small // 10)])
            for at, lines in enumerate(logs)
        ]
        interactive = explore(folder / "1.intentry")

    def cell(value: float) -> str:
        return f"{value:,}" if isinstance(value, int) else f"{value:.{2 if value < 10 else 0}f}"

    header, *body = ([name, *(cell(run[name]) for run in runs)] for name in runs[0])
    publish(
        __file__,
        "Large logs on one machine",
        "`import` and `discover` on lines of `pool`; then both again on the same file with "
        f"{min(ADDED, small // 10):,} new lines. No vector is cached at first.",
        table(header, body),
        table([f"At {large:,} lines", "Measured"], interactive),
    )


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])])
