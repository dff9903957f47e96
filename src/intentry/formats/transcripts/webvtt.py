"""Captions: WebVTT, the SubRip files that it grew from, and YouTube's SBV."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.formats.files import File
from intentry.formats.options import ReadOptions
from intentry.formats.transcripts import speakers

_TIMING = re.compile(r"\d+:[\d:.,]+\s*-->\s*\d|\d+:\d\d:\d\d\.\d{3},\d+:\d\d:\d\d\.\d{3}\s*?(?m:$)")
_HEADERS = r"(?:(?:[A-Za-z][\w-]*[:=]|NOTE\b).*+\n\s*+)*+"
_START = re.compile(rf"\s*(?:WEBVTT(?!\S)|{_HEADERS}(?:\S.*+\n\s*+)?(?:{_TIMING.pattern}))")
_BLOCK = re.compile(r"WEBVTT|NOTE(?!\S)|STYLE$|REGION$")
_VOICE = re.compile(r"<v(?:\.([^\s<>]*))?\s+([^<>]*)>")
_TAG = re.compile(r"</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_NAMED = re.compile(r"(?:<[^<>]*>|[->\s\[])*+([^\W\d][^:：\n\]]{0,39})\]?(?::\s+|：)(.*)", re.DOTALL)


def recognises(file: File, options: ReadOptions) -> bool:
    return bool(_START.match(file.head))


def read(file: File, options: ReadOptions) -> Dataset:
    cues = list(_cues(file))
    # Some tools write "Name: text". One colon does not show that; most cues having one does, or a role for a name.
    names = [found[1] for _, lines in cues if (found := _NAMED.match(" ".join(lines)))]
    has_roles = len(names) > 1 and any(map(_is_role, names))
    named = (has_roles or len(names) > max(1, len(cues) / 2)) and "<v" not in file.text
    turns: list[Record] = []
    speaker, known = None, set(names)
    for row, lines in cues:
        for name, text in _named_turns(lines, known) if named else _voices(" ".join(lines)):
            speaker = _plain(name) or speaker  # a cue with no name goes on from the one before
            turns.append(Record(_plain(text), row=row, conversation=file.stem, turn=len(turns), speaker=speaker))
    return speakers.transcript(file.name, "webvtt", turns, options)


def _cues(file: File) -> Iterator[tuple[int, list[str]]]:
    """The row of each cue's timing, and its lines: all up to the next cue, since some tools put blank lines in it."""
    cues: list[tuple[int, list[str]]] = [(0, [])]
    in_block, previous = False, ""
    for row, line in enumerate(map(str.strip, file.lines()), start=1):
        in_block = bool(line) and (in_block or (not previous and bool(_BLOCK.match(line))))
        if _TIMING.match(line):
            cues.append((row, []))
            in_block = False
        elif not in_block:
            if re.match(r"[\d:.,\s]*-->", line):
                raise InputError(f"{file.name}, line {row}: a timing should read 00:01.000 --> 00:04.000. Correct it.")
            cues[-1][1].append(line)
        previous = line
    have_ids = any(cues[0][1])
    for row, lines in cues[1:]:
        said = list(filter(None, lines))
        # The next cue's identifier is a number, or stands between a blank line and its timing.
        set_apart = len(lines) > 1 and not lines[-2] and bool(lines[-1]) and (have_ids or len(said) > 1)
        if row != cues[-1][0] and said and (set_apart or (have_ids and said[-1].isdecimal())):
            said.pop()
        yield row, said


def _named_turns(lines: list[str], known: set[str]) -> Iterator[tuple[str, str]]:
    """A cue is one turn, unless a later line of it starts with a speaker's name."""
    named = {at: found[1] for at, line in enumerate(lines) if at and (found := _NAMED.match(line))}
    starts = [at for at, name in named.items() if name in known or _is_role(name) or lines[at].startswith("-")]
    for start, end in pairwise([0, *starts, len(lines)]):
        said = " ".join(lines[start:end])
        yield (found[1], found[2]) if (found := _NAMED.match(said)) else ("", said)


def _voices(cue: str) -> list[tuple[str, str]]:
    """A cue is one turn, unless several people speak in it."""
    before, *rest = _VOICE.split(cue)
    names = [
        f"{name} ({style})" if style and _is_role(style) and not _is_role(name) else name  # <v.customer Ida>
        for style, name in zip(rest[::3], rest[1::3], strict=True)
    ]
    if len(set(names)) <= 1:
        return [(names[0] if names else "", cue)]
    return list(zip(names, [before + rest[2], *rest[5::3]], strict=True))


def _is_role(name: str) -> bool:
    return bool(speakers.role_of(name)) and len(name.split()) < 4


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())
