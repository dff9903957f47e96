"""Requests beside a refusal, inside a story or an e-mail, and with typos."""

import random
import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from benchmarks.harness import ROOT, publish, records, table
from intentry import Detector, Record
from intentry.core.files import cache_folder

WORDINGS = tomllib.loads((ROOT / "benchmarks" / "wordings.toml").read_text(encoding="utf-8"))
STORIES = (ROOT / "benchmarks" / "stories.txt").read_text(encoding="utf-8").splitlines()
EMAIL = """Subject: A question

Dear Sir or Madam,

{story}

{request}

Many thanks in advance,
Jo Whitfield
Sent from my phone

On Tue, 3 Mar at 09:12, Customer Care wrote:
> Thank you for your message. You can pay your bill, change your address or reset your password online.
"""
REFUSALS, IN_A_STORY, WITH_TYPOS = 440, 100, 900


def spoken(text: str) -> str:
    return " ".join(re.sub(r"[^\w\s']", " ", text.lower()).split())


def mistyped(text: str, chance: random.Random) -> str:
    """Each word of five letters or more, 15 times in 100, has a letter dropped, added, replaced or swapped."""

    def slip(found: re.Match[str]) -> str:
        word, at, letter = found[0], chance.randrange(len(found[0]) - 1), chance.choice(ascii_lowercase)
        first, second = word[at : at + 2]
        pair = chance.choice([second, first + letter + second, letter + second, second + first])
        return word[:at] + pair + word[at + 2 :] if chance.random() < 0.15 else word

    return re.sub(r"[A-Za-z]{5,}", slip, text)


def routed(detector: Detector, test: Sequence[Record]) -> np.ndarray:
    answers = detector.predict(record.text for record in test)
    return np.array([bool(it.intents) and it.best in record.intents for it, record in zip(answers, test, strict=True)])


def beside_refusals(detector: Detector, test: Sequence[Record], wordings: Sequence[str], form: Callable) -> list[float]:
    chance, texts, refused = random.Random(0), [], []
    for row, record in enumerate(test):
        refused.append(chance.choice([intent for intent in WORDINGS["phrases"] if intent not in record.intents]))
        phrases = dict(zip(("verb", "gerund", "past"), WORDINGS["phrases"][refused[-1]], strict=True))
        texts.append(form(wordings[row % len(wordings)].format(request=record.text, **phrases)))
    answers = [set(answer.intents) for answer in detector.predict(texts)]
    return [
        np.mean([intent in answer for intent, answer in zip(refused, answers, strict=True)]),
        np.mean([answer >= set(record.intents) for record, answer in zip(test, answers, strict=True)]),
    ]


def in_stories(detector: Detector, test: Sequence[Record], shape: str, form: Callable) -> list[float]:
    """The share routed rightly and, of those, the share whose span is more than half the request."""
    stories = [STORIES[row % len(STORIES)] for row in range(len(test))]
    texts = [form(shape.format(story=story, request=it.text)) for story, it in zip(stories, test, strict=True)]
    located = []
    for answer, record in zip(detector.predict(texts), test, strict=True):
        if answer.intents and answer.best in record.intents:
            span, request = answer.spans[answer.best], form(record.text)
            start = answer.text.rindex(request)
            located.append(min(span.end, start + len(request)) - max(span.start, start) > len(span.text) / 2)
    return [len(located) / len(test), np.mean(located)]


def trained(name: str) -> tuple[Detector, list[Record]]:
    """The test split comes shuffled."""
    test = records(name, "test")
    random.Random(0).shuffle(test)
    return Detector.train(records(name, "train"), cache=cache_folder()), test


def main() -> None:
    sets = {name: trained(name) for name in ("dstc11-insurance", "banking77")}
    insurance, test = sets["dstc11-insurance"]
    kinds = {
        "I don't want to …": WORDINGS["built_on"][:1],
        f"{len(WORDINGS['built_on'])} that it was built on": WORDINGS["built_on"],
        f"{len(WORDINGS['held_out'])} written afterwards": WORDINGS["held_out"],
    }
    refusals = [
        [name, *(it for form in (str, spoken) for it in beside_refusals(insurance, test[:REFUSALS], wordings, form))]
        for name, wordings in kinds.items()
    ]
    shapes = {"After a story": "{story} {request}", "In an e-mail": EMAIL, "After a story, spoken": "{story} {request}"}
    body = []
    for name, (detector, test) in sets.items():
        alone, chance = routed(detector, test[:WITH_TYPOS]), random.Random(0)
        for what, shape in shapes.items():
            figures = in_stories(detector, test[:IN_A_STORY], shape, spoken if "spoken" in what else str)
            body.append([name, what, alone[:IN_A_STORY].mean(), *figures])
        typed = [replace(record, text=mistyped(record.text, chance)) for record in test[:WITH_TYPOS]]
        body.append([name, "With typos", alone.mean(), routed(detector, typed).mean(), ""])
    publish(
        __file__,
        "Refusals, stories and typos",
        f"Each of {REFUSALS} `dstc11-insurance` test utterances stands beside a refusal of another intent. *Spoken* "
        "text has no capitals or punctuation. The wordings are model-written, by the author of the detector's own.",
        table(["Wordings", "Refused intent answered", "Request found", "Spoken: answered", "Found"], refusals),
        f"The share routed rightly of {IN_A_STORY} test utterances with one of six model-written stories of about 140 "
        f"words, and of {WITH_TYPOS} with a typo in 15% of the words of five letters or more. A span is right if the "
        "request is more than half of it. The same stories were used to choose the settings, with other requests.",
        table(["Set", "Text", "Alone", "Routed rightly", "Span right"], body),
    )


if __name__ == "__main__":
    main()
