"""What slips through masking, and what it hides needlessly."""

import random
import re
from collections.abc import Callable, Sequence

from benchmarks.harness import publish, rows, table
from intentry.text.masking import mask, mask_among

ITEMS = {"postcode": "Postcodes", "dob": "Birth dates", "name": "Names, said or spelled with no introduction"}
PLACEHOLDER = re.compile(r"\[[a-z -]+\]")
FRAMES = ("{} sent it.", "It was for {}.", "Please let {} know.", "I share the account with {} now.")
PLANTED = 200
HEADER = ["Alone", "In a document"]


def as_recognised(text: str) -> str:
    return re.sub(r"[^\w\s']", "", text.lower())


def maskers(texts: Sequence[str]) -> tuple[Callable[[str], str], ...]:
    return mask, mask_among(texts)


def words_left(text: str) -> list[str]:
    return re.findall(r"\w+", PLACEHOLDER.sub(" ", text))


def held_out() -> list[dict[str, str]]:
    return [row for row in rows("evi-asr", "all") if int(row["dialogue"]) % 2 and row["text"].strip()]


def answers() -> str:
    turns, body = held_out(), []
    both = maskers([row["text"] for row in turns])
    for label, item in ITEMS.items():
        texts = [row["text"] for row in turns if row["labels"] == label]
        hidden = (sum(set(words_left(hide(text).lower())) <= {"the"} for text in texts) for hide in both)
        body.append([item, f"{len(texts):,}", *(f"{count / len(texts):.1%}" for count in hidden)])
    return table(["Wholly hidden in `evi-asr`", "Turns", *HEADER], body)


def planted() -> str:
    said = {row["text"] for row in held_out() if row["labels"] == "name"}
    chance, log = random.Random(0), [row["text"] for row in rows("banking77", "test")]
    whole = chance.sample(
        sorted(name for name in said if re.fullmatch(r"[A-Z][a-z]{2,} [A-Z][a-z]{2,}", name)), PLANTED
    )
    body = []
    for item, names in (("Whole name", whole), ("Surname", [name.split()[1] for name in whole])):
        sentences = [chance.choice(FRAMES).format(name) for name in names]
        for form, write in (("as written", str), ("in lower case, unpunctuated", as_recognised)):
            texts = [write(f"{request} {sentence}") for request, sentence in zip(log, sentences, strict=False)]
            shares = []
            for hide in maskers([*texts, *map(write, log[PLANTED:])]):
                left = (set(words_left(hide(text))) for text in texts)
                shares.append(
                    sum(words.isdisjoint(write(name).split()) for words, name in zip(left, names, strict=True))
                )
            body.append([f"{item}, {form}", *(f"{count / PLANTED:.1%}" for count in shares)])
    return table(["Wholly hidden", *HEADER], body)


def ordinary() -> str:
    body = []
    for name in ("banking77", "clinc150", "hwu64", "hint3-sofmattress"):
        texts = [row["text"] for row in rows(name, "test")]
        words, cells = sum(len(words_left(text)) for text in texts), []
        for hide in maskers(texts):
            masked = list(map(hide, texts))
            altered = sum(after != before for after, before in zip(masked, texts, strict=True)) / len(texts)
            cells.append(f"{1 - sum(len(words_left(text)) for text in masked) / words:.2%} / {altered:.1%}")
        body.append([f"`{name}`", *cells])
    return table(["Words hidden / utterances altered", *HEADER], body)


def main() -> None:
    publish(
        __file__,
        "Masking",
        "*Alone* is one text, as the server's log is masked. *In a document*, masking also knows which words are rare "
        "in the log.",
        "In `evi-asr`, each turn is a recogniser's version of a caller giving the detail that was asked for, so any "
        "word left counts against masking, even a misheard one. The rules were written while reading the "
        "even-numbered calls; these are the odd-numbered ones, which may give the same invented people's details.",
        answers(),
        f"{PLANTED} of those names, each put into a `banking77` test utterance by a model-written sentence that does "
        f"not introduce it, such as “{FRAMES[1].format('…')}”:",
        planted(),
        "Ordinary test utterances. Whatever is hidden counts here, though `clinc150` and `hwu64` do hold names and "
        "numbers.",
        ordinary(),
    )


if __name__ == "__main__":
    main()
