"""The annotation guide as Markdown, for a wiki or a repository."""

import re
from collections.abc import Iterable, Iterator

from intentry.core.shares import ShareBasis
from intentry.report.guide import (
    ENTITIES_MEANING,
    LABELLING_RULES,
    OUT_OF_SCOPE_MEANING,
    Entry,
    Guide,
    GuideExample,
    Reference,
)
from intentry.report.wording import one_line, paragraphs, percent

# An underscore inside a word and brackets that open no link are plain text already, and read better unescaped.
_MARKUP = re.compile(
    r"[\\`*<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[:]|^[-+=]|^\[(?=[ xX]\])|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\."
)


def guide_markdown(guide: Guide) -> str:
    return "\n\n".join(_blocks(guide)) + "\n"


def _blocks(guide: Guide) -> Iterator[str]:
    yield f"# {_plain(guide.project)}: annotation guide"
    yield guide.edition
    if guide.instructions:
        yield "## Instructions"
        yield from _prose(guide.instructions)
    yield "## How to label"
    yield "\n".join(f"{number}. **{rule}** {rest}" for number, (rule, rest) in enumerate(LABELLING_RULES, start=1))
    yield _plain(" ".join(guide.notes))

    yield "## Contents"
    for domain, entries in guide.domains:
        rows = [
            (_link(entry), _plain(entry.description), "" if entry.share is None else _plain(percent(entry.share)))
            for entry in entries
        ]
        yield _table((_plain(domain), "Description", "Share" if guide.has_shares else ""), rows)
    for domain, entries in guide.domains:
        yield f"## {_plain(domain)}"
        for entry in entries:
            yield from _entry(entry, guide.basis)

    yield "## Out of scope"
    yield OUT_OF_SCOPE_MEANING if guide.out_of_scope else "No utterance has been marked out of scope yet."
    if guide.out_of_scope:
        yield _examples(map(GuideExample, guide.out_of_scope))
    if guide.entity_types:
        yield "## Entity types"
        yield ENTITIES_MEANING
        yield _table(("Type", "Examples"), [(_plain(kind.name), _plain(kind.shown)) for kind in guide.entity_types])


def _entry(entry: Entry, basis: ShareBasis) -> Iterator[str]:
    yield f'<a id="intent-{entry.number}"></a>'
    yield f"### {entry.number} {_plain(entry.name)}"
    yield f"*{_plain(entry.size(basis))}*"
    yield from _prose(entry.description)
    for title, text in (("Includes", entry.includes), ("Excludes", entry.excludes)):
        if text:
            yield f"**{title}**"
            yield from _prose(text)
    if entry.phrases:
        yield "**Distinguishing phrases:** " + " · ".join(map(_plain, entry.phrases))
    yield "**Examples**"
    yield _examples(entry.examples) or "None yet."
    if entry.near_misses:
        yield "**Near misses: no**"
        yield _examples(entry.near_misses, "belongs to")
    if entry.contrasts:
        yield "**Not to be confused with**"
        rows = [(_link(pair.other), _plain(pair.theirs), _plain(pair.ours)) for pair in entry.contrasts]
        yield _table(("Other intent", "Belongs there", "Belongs here"), rows)
    if entry.combinations:
        yield "**Together with other intents**"
        yield _examples(entry.combinations)


def _examples(examples: Iterable[GuideExample], relation: str = "also") -> str:
    def line(example: GuideExample) -> str:
        others = f" — {relation} {', '.join(map(_link, example.others))}" if example.others else ""
        return f"- {_plain(example.text)}{' *(pinned)*' * example.pinned}{others}"

    return "\n".join(map(line, examples))


def _prose(text: str) -> Iterator[str]:
    for is_list, lines in paragraphs(text):
        yield "\n".join(f"- {_plain(line)}" for line in lines) if is_list else "  \n".join(map(_plain, lines))


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))


def _link(intent: Entry | Reference) -> str:
    name = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", _plain(intent.name))
    return f"[{intent.number} {name}](#intent-{intent.number})"


def _plain(text: str) -> str:
    """Text that no Markdown reader takes for markup."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
