"""Whether scores mean what they say, on whole utterances and on those that say too little."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.detector import labelled, train, with_cached_vectors
from benchmarks.harness import publish, records, table
from intentry import Detector, Record
from intentry.detect.metrics import calibration_error

ROWS = 1000
# Model-written. Each fits several of banking77's intents.
VAGUE = (
    "I have a problem with a charge",
    "refund",
    "my card",
    "transfer",
    "top up",
    "help with a payment",
    "there is an issue with my transfer",
    "fee",
    "pin",
    "question about my card",
    "verification",
    "cash withdrawal",
    "it did not work",
    "it is still pending",
    "declined",
    "something is wrong with my top up",
    "why was I charged",
    "where is my money",
    "exchange",
    "virtual card",
)


def first_half(words: list[str]) -> list[str]:
    return words[: (len(words) + 1) // 2]


def three_words(words: list[str]) -> list[str]:
    start = random.Random(" ".join(words)).randrange(max(1, len(words) - 2))
    return words[start : start + 3]


def figures(detector: Detector, test: Sequence[Record], shorten: Callable[[list[str]], list[str]]) -> list[float]:
    texts = [" ".join(shorten(record.text.split())) for record in test]
    answers = with_cached_vectors(detector, texts).predict(texts)
    scores = np.array([answer.confidence for answer in answers])
    right = np.array([answer.best in record.intents for answer, record in zip(answers, test, strict=True)])
    ambiguous = np.array([bool(answer.ambiguous) for answer in answers])
    plain = np.array([bool(answer.intents) for answer in answers]) & ~ambiguous
    return [scores.mean(), right.mean(), calibration_error(scores, right), ambiguous.mean(), right[plain].mean()]


def main() -> None:
    body, detectors = [], {}
    for name, source in [
        ("banking77", "banking77"),
        ("banking77-10shot", "banking77"),
        ("hint3-sofmattress", "hint3-sofmattress"),
    ]:
        detectors[name] = train(labelled(name))
        in_scope = [record for record in records(source, "test") if record.intents]
        test = random.Random(0).sample(in_scope, min(ROWS, len(in_scope)))
        for form, shorten in [("whole", list), ("first half", first_half), ("three words", three_words)]:
            body.append([f"{name}, {form}", *map(float, figures(detectors[name], test, shorten))])
    vague = detectors["banking77"].predict(VAGUE)
    publish(
        __file__,
        "Calibration",
        f"The best intent's score against how often it is true, on up to {ROWS:,} test utterances that are in scope: "
        "whole, cut to their first half, or cut to three words in a row. The error is the mean gap over ten bins. A "
        "plain answer is one that is neither rejected nor ambiguous.",
        table(["Utterances", "Mean score", "True", "Calibration error", "Ambiguous", "True, of plain answers"], body),
        f"Of {len(VAGUE)} model-written vague requests to the banking77 model, "
        f"{sum(bool(it.ambiguous) or not it.intents for it in vague)} are ambiguous or rejected, and their mean score "
        f"is {np.mean([it.confidence for it in vague]):.2f}.",
    )


if __name__ == "__main__":
    main()
