"""From a file of 10,000 conversations to clusters, with nothing in the cache."""

import csv
import json
import tempfile
from itertools import chain, groupby, islice
from pathlib import Path

from benchmarks.harness import intentry, publish, rows, table

CONVERSATIONS = 10_000
PARTS = [
    ("star", "calls", None),
    ("sgd-calls", "calls", None),
    ("sgd-domains", "train", 3000),
    ("multidogo", "train", None),
]


def write_log(path: Path) -> None:
    def conversations(name: str, split: str, most: int | None) -> list[list[dict[str, str]]]:
        grouped = groupby(rows(name, split), lambda row: row.get("conversation") or row["dialogue"])
        return [list(turns) for _, turns in islice(grouped, most)]

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["conversation", "speaker", "text"])
        for number, turns in enumerate(islice(chain(*(conversations(*part) for part in PARTS)), CONVERSATIONS)):
            writer.writerows([number, turn.get("speaker", "customer"), turn["text"]] for turn in turns)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log, project = Path(folder) / "calls.csv", Path(folder) / "calls.intentry"
        write_log(log)
        commands = [("import", project, log), ("discover", project), ("stats", project, "--json")]
        runs = {command[0]: intentry(*command, INTENTRY_CACHE=folder) for command in commands}
    stats = json.loads(runs["stats"].output)
    publish(
        __file__,
        "Speed on conversations",
        f"{stats['basis']['total']:,} conversations from `star`, `sgd-calls`, `sgd-domains` and `multidogo`, with "
        f"{stats['utterances']:,} customer turns, of which {stats['traffic']:,} are taken for requests.",
        table(
            ["Command", "Seconds", "Peak GB"], [(name, f"{it.seconds:.0f}", it.peak_gb) for name, it in runs.items()]
        ),
    )


if __name__ == "__main__":
    main()
