"""The default detector where an utterance may have several intents, or none."""

from benchmarks.detector import figure_rows, labelled, train
from benchmarks.harness import publish, records, table


def main() -> None:
    body = []
    for name in ("nlupp-banking", "nlupp-partial", "nlupp-hotels"):
        body += figure_rows(name, train(labelled(name)), records(name, "test"), "micro-F1")
    body += figure_rows("clinc-overlap", train(labelled("clinc-overlap")), records("clinc-overlap", "test"), "macro-F1")
    clinc = train(labelled("clinc150"))
    body += figure_rows("clinc-pairs, trained on clinc150", clinc, records("clinc-pairs", "test"), "micro-F1")
    body += figure_rows("clinc150", clinc, records("clinc150", "test"), "in-scope accuracy", "out-of-scope recall")
    publish(
        __file__,
        "Several intents, or none",
        "Trained on the labelled rows of each train split, with no log, and scored on its test split. In-scope "
        "accuracy counts a rejected utterance as wrong.",
        table(["Set", "Measure", "Measured"], body),
        uses_adapter=True,
    )


if __name__ == "__main__":
    main()
