"""How much clone families shrink a log, and how seldom they join different labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from benchmarks.harness import publish, rows, table
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings


def data_sets() -> list[tuple[str, list[dict[str, str]]]]:
    def airline(split: str) -> list[dict[str, str]]:
        return [row for row in rows("multidogo", split) if row["domain"] == "airline"]

    return [
        *((f"{name} train", rows(name, "train")) for name in ("banking77", "clinc150", "hwu64")),
        ("multidogo train, airline", airline("train")),
        ("evi-asr", rows("evi-asr", "all")),
        ("multidogo test, airline", airline("test")),
    ]


def agreement(groups: Sequence[Hashable], labels: Sequence[str]) -> float:
    """The share of rows that carry their group's commonest label."""
    counts: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for group, label in zip(groups, labels, strict=True):
        counts[group][label] += 1
    return sum(max(count.values()) for count in counts.values()) / len(labels)


def main() -> None:
    preprocessor = Preprocessor.from_settings(TextSettings())
    body = []
    for name, all_rows in data_sets():
        kept = [row for row in all_rows if row["text"].strip()]
        processed = preprocessor.process_all(row["text"] for row in kept)
        stages = [[getattr(one, stage) for one in processed] for stage in ("text", "normalised", "tokens", "family")]
        sizes, labels = [len(set(stage)) for stage in stages], [row["labels"] for row in kept]
        body.append(
            [
                name,
                *(f"{size:,}" for size in (len(kept), *sizes)),
                f"{1 - sizes[-1] / len(kept):.3f}",
                f"{agreement(stages[-1], labels):.4f}",
                f"{agreement(stages[0], labels):.4f}",
            ]
        )
    header = ["Data", "Rows", "As typed", "Normalised", "Entities", "Families", "Redundancy"]
    publish(
        __file__,
        "Families",
        "Distinct utterances after each stage, with the default settings. Empty rows are left out, as on import. "
        "Redundancy is 1 - families / rows. Agreement is the share of rows that carry their family's commonest label.",
        table([*header, "Agreement", "Agreement of exact duplicates"], body),
    )


if __name__ == "__main__":
    main()
