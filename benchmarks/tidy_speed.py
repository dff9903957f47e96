"""From a file of conversations to drafted intents, and the wait for each question in Tidy."""

import csv
import sys
import tempfile
import time
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from fastapi.testclient import TestClient

from benchmarks.harness import intentry, publish, rows, table
from intentry import Project
from intentry.web.security import Address
from intentry.web.workbench import workbench_app

ANSWERS = 40


def write_log(path: Path, conversations: int) -> int:
    """Returns the number of turns."""
    dialogues = groupby(
        rows("multidogo", "train") + rows("multidogo", "valid"), lambda row: (row["domain"], row["dialogue"])
    )
    chosen = islice(enumerate(dialogues), conversations)
    turns = [(number, row["turn"], row["text"]) for number, (_, its) in chosen for row in its]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("conversation", "turn", "text"), *turns])
    return len(turns)


def waits(path: Path) -> list[float]:
    """The first question's, and then each from sending an answer to having the next question."""
    with Project(path) as project, TestClient(workbench_app(project, Address()), base_url="http://localhost") as client:
        client.get("/api/clusters")  # the first screen has read this much
        seconds, answer = [], None
        for _ in range(ANSWERS + 1):
            start = time.perf_counter()
            if answer:
                client.post("/api/tidy/pair", json=answer).raise_for_status()
            [question] = client.get("/api/tidy").json()["questions"]
            seconds.append(time.perf_counter() - start)
            answer = dict(zip(("one", "other"), question["clusters"], strict=True), same=question["chance"] > 0.5)
        return seconds


def main(conversations: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log, project = Path(folder, "chats.csv"), Path(folder, "chats.intentry")
        turns = write_log(log, conversations)
        steps = {"import": [log], "discover": [], "draft": []}
        runs = {name: intentry(name, project, *more) for name, more in steps.items()}
        intentry("undo", project)
        first, *later = np.array(waits(project)) * 1000
    body = [[f"`{name}`", f"{run.seconds:.0f} s, {run.peak_gb:.2f} GB"] for name, run in runs.items()]
    seconds, peak = sum(run.seconds for run in runs.values()), max(run.peak_gb for run in runs.values())
    publish(
        __file__,
        "From conversations to drafted intents",
        f"The first {conversations:,} conversations of multidogo train and valid ({turns:,} customer turns), "
        f"with no vector cached. The waits in Tidy are those of the API, over {ANSWERS} answers, each with saving it.",
        table(
            ["Step", "Measured"],
            [
                *body,
                ["All three", f"{seconds:.0f} s, {peak:.2f} GB"],
                ["The first question", f"{first:.0f} ms"],
                ["The next: median, slowest", f"{np.median(later):.0f} ms, {max(later):.0f} ms"],
            ],
        ),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
