"""How quickly a trend answers on a large log, once it has been predicted."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from benchmarks.clustering import project_of
from benchmarks.dated_logs import YEAR
from benchmarks.harness import publish, records, table
from intentry import Dataset, Filter, Record, Selection

SIZE, MONTH = 100_000, 8_000


def log() -> list[Record]:
    random, said = np.random.default_rng(0), records("banking77", "test")
    draws = zip(
        np.sort(random.uniform(*YEAR, SIZE)).tolist(), random.integers(2**30, size=(SIZE, 4)).tolist(), strict=True
    )
    return [
        Record(
            said[text % len(said)].text,
            said_at=at,
            columns={"queue": f"q{queue % 8}", "channel": f"c{channel % 3}", "seconds": str(seconds % 900)},
        )
        for at, (text, queue, channel, seconds) in draws
    ]


def milliseconds(work: Callable[[], object], times: int = 3) -> str:
    spent = []
    for _ in range(times):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return f"{1000 * np.median(spent):,.0f}"


def main() -> None:
    calls = log()
    with project_of(calls[:-MONTH]) as project:
        examples = [replace(it, domain=None) for it in records("banking77-10shot", "train")]
        project.import_datasets([Dataset(name="examples", format="csv", records=examples)])
        project.train()
        project.trends.prepare()
        project.import_datasets([Dataset(name="last month", format="csv", records=calls[-MONTH:])])
        trends, intent = project.trends, examples[0].intents[0]
        body = [("The first trend after 8,000 more are imported", milliseconds(trends.by, 1))]
        body += [(f"By {by}", milliseconds(lambda by=by: trends.by(by))) for by in ("month", "week", "day", "queue")]
        where = Filter(since="2026-04", column="queue=q1")
        body.append(("By month, for one queue since April", milliseconds(lambda: trends.by("month", where, new=False))))
        body.append(("The utterances behind a number", milliseconds(lambda: trends.utterances(intent=intent))))
        project.labels.add(Selection(utterances=[1], read=True), intent)
        body.append(("By month, after a label changes", milliseconds(trends.by, 1)))
    publish(
        __file__,
        "The speed of trends",
        """
100,000 utterances over a year, drawn from `banking77` test, with two columns of segments and one of numbers. A
detector for 77 intents has answered them. Each figure is processor time in an open project, and includes what
changed.
""",
        table(["Trend", "Milliseconds"], body),
    )


if __name__ == "__main__":
    main()
