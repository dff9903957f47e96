"""Hides personal data in utterances that go into documents for other people.

Masking has its own rules and takes no settings, so that editing a project's grammars can never weaken it.
"""

from collections.abc import Iterable

from intentry.text.masking_names import emails, names, passwords, street_addresses
from intentry.text.masking_numbers import numbers
from intentry.text.masking_spans import Kind, Span, words_of

__all__ = ["Kind", "Span", "mask", "mask_phrase", "personal_data"]


def personal_data(text: str) -> list[Span]:
    """The stretches of `text` to hide, in order. Overlapping finds are one span, of the longest one's kind."""
    words = words_of(text)
    found = [*emails(text, words), *street_addresses(words), *numbers(text, words), *names(text, words)]
    spans: list[Span] = []
    for span in sorted([*found, *passwords(text)], key=lambda span: span.start):
        if spans and span.start < spans[-1].end:
            last = spans.pop()
            longer = max(last, span, key=lambda span: span.end - span.start)
            span = Span(longer.kind, last.start, max(last.end, span.end))
        spans.append(span)
    return spans


def mask(text: str) -> str:
    """For example, "this is Dana, on 202 555 0143" becomes "this is [name], on [phone number]"."""
    return _hide(text, personal_data(text))


def mask_phrase(phrase: str, sources: Iterable[str]) -> str:
    """Mask words taken out of `sources`, where the context that showed them to be personal has been left behind."""
    hidden: dict[str, Kind] = {}
    for source in sources:
        for span in personal_data(source):
            hidden |= dict.fromkeys((word.key for word in words_of(source[span.start : span.end])), span.kind)
    spans = [Span(hidden[word.key], word.start, word.end) for word in words_of(phrase) if word.key in hidden]
    return mask(_hide(phrase, spans))


def _hide(text: str, spans: Iterable[Span]) -> str:
    pieces, end = [], 0
    for span in spans:
        pieces += [text[end : span.start], f"[{span.kind}]"]
        end = span.end
    return "".join(pieces) + text[end:]
