"""What slips through masking, and what it hides needlessly."""

import re
from collections.abc import Sequence

from benchmarks.harness import publish, rows, table
from intentry.text.masking import mask

ITEMS = {"postcode": "Postcodes", "dob": "Birth dates", "name": "Names, said or spelled with no introduction"}
PLACEHOLDER = re.compile(r"\[[a-z -]+\]")
DIGIT = "zero|one|two|three|four|five|six|seven|eight|nine"
# The transcripts' capitals and punctuation show where the personal data is; lower-casing then takes that help away.
INTRODUCED = re.compile(r"\b(?i:name is|name's|this is),? (?:u[hm],? |Mrs?\. )?([A-Z]\w+(?: [A-Z]\w+)*)")
MENTIONED = re.compile(r"\b(?i:hi|hello|hey|thanks|thank you|i'm|i am|it's),? ((?!I\b)[A-Z][a-z]+)[,.]")
NUMBER = re.compile(rf"(?i)((?:\b(?:{DIGIT})\b[ ,]*){{4,}}|\d{{5,}})")


def as_recognised(text: str) -> str:
    return re.sub(r"[^\w\s']", "", text.lower())


def answers() -> str:
    held_out = [row for row in rows("evi-asr", "all") if int(row["dialogue"]) % 2 and row["text"].strip()]
    body = []
    for label, item in ITEMS.items():
        texts = [row["text"] for row in held_out if row["labels"] == label]
        left = [PLACEHOLDER.sub("", mask(text)) for text in texts]
        untouched = sum(rest == text for rest, text in zip(left, texts, strict=True))
        partly = sum(
            rest != text and bool(re.sub(r"(?i)\bthe\b|\W", "", rest)) for rest, text in zip(left, texts, strict=True)
        )
        shares = (len(texts) - untouched - partly, partly, untouched)
        body.append([item, f"{len(texts):,}", *(f"{count / len(texts):.1%}" for count in shares)])
    return table(["`evi-asr`", "Turns", "Wholly hidden", "Some word left", "Untouched"], body)


def slipped(found: Sequence[tuple[str, str]]) -> int:
    """How many finds still show any of their words as often as the text has it."""
    return sum(
        any(
            len(re.findall(rf"\b{word}\b", mask(text))) >= len(re.findall(rf"\b{word}\b", text))
            for word in re.findall(r"\w+", secret)
        )
        for text, secret in found
    )


def calls() -> str:
    texts = [row["text"] for split in ("train", "test") for row in rows("dstc11-insurance", split)]
    body = []
    for item, pattern in (
        ("Names after “my name is” or “this is”", INTRODUCED),
        ("Names after a greeting, “I’m” or “it’s”", MENTIONED),
        ("Numbers of four or more spoken or five or more written digits", NUMBER),
    ):
        found = [(text, match[1]) for text in texts for match in pattern.finditer(text)]
        plain = [(as_recognised(text), as_recognised(secret)) for text, secret in found]
        body.append([item, len(found), slipped(found), slipped(plain)])
    return table(["`dstc11-insurance`", "Found", "Slip through", "Slip through in lower case, unpunctuated"], body)


def main() -> None:
    harmless = [row["text"] for row in rows("banking77", "test")]
    altered = sum(mask(text) != text for text in harmless)
    publish(
        __file__,
        "Masking",
        "In `evi-asr`, each turn is a recogniser's version of a caller giving one personal detail, so any word left "
        "counts against masking, even a misheard one. The rules were written while reading the even-numbered calls; "
        "these are the odd-numbered ones, which may give the same invented people's details. There is no target.",
        answers(),
        "`dstc11-insurance` has no labels for personal data, so the script finds it by the transcripts' capitals and "
        "punctuation, in both splits. The rules were written while reading the train split.",
        calls(),
        f"Of the {len(harmless):,} test utterances of `banking77`, which hold next to no personal data, "
        f"masking alters {altered}.",
    )


if __name__ == "__main__":
    main()
