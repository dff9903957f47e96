"""Whether trends get shares right, find what was planted, and keep quiet when nothing was."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.clustering import project_of
from benchmarks.dated_logs import Chat, months_of, multidogo, star, times_in, with_at_least
from benchmarks.harness import publish, table
from intentry import Project, Selection
from intentry.project.requests import requests_of
from intentry.report.trends import Trend

SEEDS = range(10)
LABELLED = 0.25


def label(project: Project, chats: list[Chat], chosen: np.ndarray) -> None:
    """Turn by turn where the data has that. Otherwise a chat's first request gets its task."""
    corpus, ids = project.workspace.corpus(), dict[str, list[int]]()
    is_request = requests_of(project.workspace, corpus).rows
    for number in np.flatnonzero(chosen).tolist():
        chat, rows = chats[number], corpus.turns(number)
        given = [(row, turn.intents) for row, turn in zip(rows, chat.turns, strict=True) if turn.intents]
        for row, names in given or [(rows[is_request[rows]][0], chat.reasons)]:
            for name in names:
                ids.setdefault(name, []).append(int(corpus.ids[row]))
    for name, its in ids.items():
        project.intents.create(name, Selection(utterances=its, read=True))


def dated(project: Project, months: np.ndarray, seed: int) -> AbstractContextManager[object]:
    """The dates are swapped in, since importing and predicting the log for each seed would take an hour."""
    times = times_in(months, seed)[project.workspace.corpus().conversation_of]
    return patch("intentry.project.trends.traffic.times_of", lambda *_: times)


def share_errors(trend: Trend, chats: list[Chat], months: np.ndarray) -> Iterator[tuple[float, str]]:
    for month, group in enumerate(trend.groups):
        for name in with_at_least(chats, 1):
            true = np.mean([name in chats[at].reasons for at in np.flatnonzero(months == month)])
            yield 100 * abs((group.intents[name].share if name in group.intents else 0) - true), name


def figures(chats: list[Chat]) -> dict[str, str]:
    chats = [replace(chat, turns=[turn for turn in chat.turns if turn.text.strip()]) for chat in chats]
    with project_of([replace(turn, intents=()) for chat in chats for turn in chat.turns]) as project:
        label(project, chats, labelled := np.random.default_rng(0).random(len(chats)) < LABELLED)
        project.train()
        corpus, common = project.workspace.corpus(), with_at_least(chats, 168)

        def rises(seed: int, shares: list[float]) -> bool:
            planted = common[seed % len(common)]
            with dated(project, months_of(chats, seed, planted, shares), seed):
                trend = project.trends.by("month", new=False)
            return (planted, "rose", trend.groups[-1].name) in [(it.intent, it.kind, it.group) for it in trend.changes]

        def appears(seed: int, withheld: str) -> bool:
            with dated(project, months_of(chats, seed, withheld, [0, 0, 0.03]), seed):
                pages = [project.trends.new_utterances(group.id, limit=0) for group in project.trends.new()]
            members = (corpus.conversation_of[corpus.rows(page.selection.ids(corpus))] for page in pages)
            return any(np.mean([withheld in chats[at].reasons for at in its]) > 0.5 for its in members)

        # All the labels are in the first month, as when a project is begun, which is the harder case.
        dealt = [months_of(chats, seed, first=labelled) for seed in SEEDS]
        quiet = []
        for seed, months in zip(SEEDS, dealt, strict=True):
            with dated(project, months, seed):
                quiet.append(project.trends.by("month"))
        errors = sorted(share_errors(quiet[0], chats, dealt[0]))
        withheld = np.random.default_rng(0).permutation(with_at_least(chats, 21))[:20].tolist()
        missed = [name for seed, name in enumerate(withheld) if not appears(seed, name)]
        after_two = sum(rises(seed, [0.08, 0.08, 0.16]) for seed in SEEDS)
        return {
            "Monthly shares within 3 points of the truth": f"{sum(it <= 3 for it, _ in errors)} of {len(errors)}",
            "… mean error, in points": f"{np.mean([it for it, _ in errors]):.1f}",
            "… largest": f"{errors[-1][0]:.1f} (`{errors[-1][1]}`)",
            "A rise from 8% to 16% is found, after two months": f"{after_two} of 10",
            "… after one month": f"{sum(rises(it, [0.08, 0.16]) for it in SEEDS)} of 10",
            "With nothing planted, any change is reported": f"{sum(bool(it.changes) for it in quiet)} of 10",
            "… any new group": f"{sum(bool(it.new) for it in quiet)} of 10",
            "A withheld intent, at 3% of the last month, is new": f"{len(withheld) - len(missed)} of {len(withheld)}",
            "… missed": ", ".join(f"`{name}`" for name in missed) or "none",
        }


def main() -> None:
    found = figures(star()), figures(multidogo("test", 2400))
    publish(
        __file__,
        "Trends",
        """
Whole conversations of `star`, and 2,400 of `multidogo` test, are dealt into months of 700 by a seed. (For a rise
after two months, `star` has enough of one task only for months of 530 to 590.) A quarter of the conversations keep
their labels, and a detector trained on those answers the rest. For the shares and with nothing planted, all the
labels are in the first month. A withheld intent is found if most of a new group has it; twenty are drawn from those
with 21 conversations or more.
""",
        table(["", "star", "multidogo"], [(name, *(it[name] for it in found)) for name in found[0]]),
    )


if __name__ == "__main__":
    main()
