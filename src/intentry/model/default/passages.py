"""The passages of a story or an e-mail that ask for something. In the whole, they drown."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from intentry.core.arrays import Floats
from intentry.model.default.parts import Judge, Part

_SENTENCE_END = regex.compile(r"[.?!…]+[\"'’”)]*(?:\s+|(?=\p{Lu}\p{Ll}))|[。？！]+\s*|\n(?!\p{Ll})\s*")
_COMMA = regex.compile(r"(?<=[,;:]\s|[，；、])")
# In scripts without spaces, a few characters count as a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,5}|\w+(?:['’]\w+)*")

# In words.
_STORY = 60
_STORY_IF_UNCLEAR = 20
_LONGEST_REQUEST = 80
_LONGEST_PIECE = 24
_SHORTEST_PIECE = 4

_MOST_PASSAGES = 4
_MOST_GROWTH = 3

# In units of confidence.
_UNCLEAR = 0.2, 1.2  # at `_STORY_IF_UNCLEAR` words and at `_STORY`
_ON_SUBJECT = 0.0
_FOR_ASKING_WORDS = 0.4
_FOR_LEANING = 3.0
_FOR_BEING_WHOLE = 0.3
_FOR_GROWING, _FOR_GROWING_ON_SUBJECT = 0.1, 0.6
_FURTHER_REQUEST = 1.3
_PER_KINSHIP = 1.6


def passages(parts: Sequence[Part], judge: Judge) -> list[list[Part]]:
    """For each part, those that ask for different things, the clearest first. A short part is its own only passage."""
    return [_requests_in(part, judge) if _is_story(part, judge) else [part] for part in parts]


def _is_story(part: Part, judge: Judge) -> bool:
    if not _STORY_IF_UNCLEAR < (length := _length(part)) <= _STORY:
        return length > _STORY
    return bool(judge.weigh([part]).confidence[0] < np.interp(length, [_STORY_IF_UNCLEAR, _STORY], _UNCLEAR))


def _requests_in(story: Part, judge: Judge) -> list[Part]:
    pieces = [piece for sentence in _sentences(story) for piece in _pieces(sentence)]
    clarity, found = _clarity(pieces, judge), list[Part]()
    for seed in np.argsort(-clarity, kind="stable")[:_MOST_PASSAGES].tolist():
        if not found or (clarity[seed] > 0 and not any(map(pieces[seed].overlaps, found))):
            found.append(_grown(seed, pieces, judge))
    if _length(story) <= _LONGEST_REQUEST:
        found.append(story)
    clarity = _clarity(found, judge) + _FOR_BEING_WHOLE * np.array([passage is story for passage in found])
    best = judge.weigh(found).rank.argmax(axis=1)
    first, *others = np.argsort(-clarity, kind="stable").tolist()
    kept = [first]
    for place in others:
        evidence = clarity[place] - _PER_KINSHIP * judge.model.kinship[best[place], best[kept]].max()
        if evidence > _FURTHER_REQUEST and not any(found[place].overlaps(found[other]) for other in kept):
            kept.append(place)
    return [found[place] for place in kept]


def _grown(seed: int, pieces: Sequence[Part], judge: Judge) -> Part:
    """A piece with the neighbours that leave it about as clear, since a request may take several sentences."""
    passage, taken = pieces[seed], {seed}
    for _ in range(_MOST_GROWTH):
        beside = [place for place in (min(taken) - 1, max(taken) + 1) if 0 <= place < len(pieces)]
        neighbours = [pieces[place] for place in beside]
        longer = [passage.between(min(passage.start, it.start), max(passage.end, it.end)) for it in neighbours]
        if not neighbours:
            break
        before, *after = judge.weigh([passage, *longer]).confidence
        bonus = np.where(_clarity(neighbours, judge) > _ON_SUBJECT, _FOR_GROWING_ON_SUBJECT, _FOR_GROWING)
        gains = bonus + after - before
        if gains.max() <= 0:
            break
        passage = longer[gains.argmax()]
        taken.add(beside[gains.argmax()])
    return passage


def _clarity(parts: Sequence[Part], judge: Judge) -> Floats:
    """A story may well touch on an intent's subject, so it also counts whether a part asks or only tells."""
    asks = np.array([part.has(part.wording.asking) or "?" in part.text for part in parts])
    batch = judge.encoded(parts)
    encoder = batch.batch_encoder.encoder
    leaning = (batch.vectors * encoder.request_direction).sum(axis=1) if encoder else 0
    return np.asarray(judge.weigh(parts).confidence + _FOR_ASKING_WORDS * asks + _FOR_LEANING * leaning, np.float32)


def _sentences(story: Part) -> list[Part]:
    edges = [story.start, *(found.end() for found in story.find(_SENTENCE_END)), story.end]
    return [sentence for start, end in pairwise(edges) if _length(sentence := story.between(start, end))]


def _pieces(sentence: Part) -> Iterator[Part]:
    """A long sentence, or speech with no full stop, is cut where a clause starts, as near its middle as can be."""
    starts = [word.start() for word in sentence.find(_WORD)]
    if len(starts) <= _LONGEST_PIECE:
        yield sentence
        return
    margin = max(_SHORTEST_PIECE, len(starts) // 20)
    inner = sentence.between(starts[margin], starts[-margin])
    signs = sentence.wording.asking, _COMMA, sentence.wording.opening
    places = next(filter(None, ([found.start() for found in inner.find(sign)] for sign in signs)), starts)
    cut = min(places, key=lambda place: abs(place - starts[len(starts) // 2]))
    yield from _pieces(sentence.between(sentence.start, cut))
    yield from _pieces(sentence.between(cut, sentence.end))


def _length(part: Part) -> int:
    return len(_WORD.findall(part.utterance, part.start, part.end))
