"""Says a request as people do: after a greeting or a story, with hesitations, with typos."""

import random
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

_PHRASES = tomllib.loads(Path(__file__).with_name("talk.toml").read_text(encoding="utf-8"))
_WISH = re.compile(rf"^(?:{'|'.join(_PHRASES['wishes'])})\b", re.IGNORECASE)
_OPENING = (("greetings", 0.55), ("introductions", 0.25), ("asides", 0.35))  # in order, with how often each is said
_BLANK = re.compile(r"\{(\w+)\}")
_LONG_WORD = re.compile(r"[a-z]{5,}")
_PUNCTUATION = re.compile(r"[.,!?]")


class Talker:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def wrap(self, request: str, stories: Sequence[str] = ()) -> str:
        """The request among words that ask for nothing."""
        if self._chance(0.5):
            request = _WISH.sub(self._phrase("wishes"), request)
        if self._chance(0.2):
            request = self._hesitate(request)
        before = [self._phrase(kind) for kind, share in _OPENING if self._chance(share)]
        after = []
        if stories and self._chance(0.3):
            for story in self._rng.sample(stories, self._rng.choice([1, 1, 1, 1, 2, 3])):
                (before if self._chance(0.75) else after).append(story)
        if self._chance(0.3):
            before.append(self._phrase("lead_ins"))
        if self._chance(0.3):
            after.append(self._phrase("closers"))
        return " ".join([*before, request, *after])

    def refuse(self, request: str, refusal: str) -> str:
        """The request beside a clause that turns something else down."""
        first, second = (refusal, request) if self._chance(0.65) else (request, refusal)
        return f"{first.rstrip('.,')}{self._rng.choice(',.')} {second}"

    def join(self, first: str, second: str) -> str:
        return f"{first} {self._phrase('joiners')} {second}"

    def roughen(self, text: str) -> str:
        """Now and then, the text as a hurried typist or a speech recogniser would leave it."""
        if self._chance(0.12):
            text = self._mistype(text)
        return _PUNCTUATION.sub("", text) if self._chance(0.3) else text

    def _hesitate(self, text: str) -> str:
        words = text.split()
        at = self._rng.randrange(len(words))
        restart = words[max(0, at - 2) : at]
        return " ".join([*words[:at], *(restart if self._chance(0.4) else [self._phrase("hesitations")]), *words[at:]])

    def _mistype(self, text: str) -> str:
        if not (words := list(_LONG_WORD.finditer(text))):
            return text
        word = self._rng.choice(words)
        at = self._rng.randrange(word.start() + 1, word.end() - 1)
        this, following = text[at : at + 2]
        slips = [following, following + this, this + this + following, self._rng.choice("aeiou") + following]
        return text[:at] + self._rng.choice(slips) + text[at + 2 :]

    def _phrase(self, kind: str) -> str:
        phrase = self._rng.choice(_PHRASES[kind])
        return _BLANK.sub(lambda blank: self._rng.choice(_PHRASES["blanks"][blank[1]]), phrase)

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability
