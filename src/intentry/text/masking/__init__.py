"""Hides personal data in utterances that other people or programs will read.

Masking has its own rules and takes no settings, so that editing a project's grammars can never weaken it.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from intentry.text.masking.emails import emails
from intentry.text.masking.names import names, passwords, street_addresses
from intentry.text.masking.numbers import numbers
from intentry.text.masking.rare_names import LogWords, full_names
from intentry.text.masking.spans import Kind, Span, words_of

__all__ = ["Kind", "LogWords", "Span", "mask", "mask_among", "mask_phrase", "personal_data"]


def personal_data(text: str, log: LogWords | None = None) -> list[Span]:
    """The stretches of `text` to hide, in order. Overlapping finds are one span, of the longest one's kind."""
    words = words_of(text)
    found = [*emails(text, words), *street_addresses(words), *numbers(text, words), *names(text, words)]
    found += log.names(text, words) if log else full_names(text, words)
    spans: list[Span] = []
    for span in sorted([*found, *passwords(text)], key=lambda span: span.start):
        if spans and (span.start < spans[-1].end or _is_one_name(text, spans[-1], span)):
            last = spans.pop()
            longer = max(last, span, key=lambda span: span.end - span.start)
            span = Span(longer.kind, last.start, max(last.end, span.end))
        spans.append(span)
    return spans


def mask(text: str, log: LogWords | None = None) -> str:
    """For example, "this is Dana, on 202 555 0143" becomes "this is [name], on [phone number]"."""
    return _hide(text, personal_data(text, log))


def mask_among(texts: Sequence[str], languages: Collection[str] = ("en",)) -> Callable[[str], str]:
    """A `mask` that also hides each word that is rare in these texts and looks like a name."""
    distinct = list(dict.fromkeys(texts))
    log = LogWords(distinct, range(len(distinct)), languages)
    return lambda text: mask(text, log)


def mask_phrase(phrase: str, sources: Iterable[str], log: LogWords | None = None) -> str:
    """Mask words taken out of `sources`, which alone have the context to show what is personal.

    A word is hidden unless the sources show it more often than they hide it: "street" may be part of one address.
    """
    kinds: dict[str, Kind] = {}
    balance: Counter[str] = Counter()
    for source in sources:
        spans = personal_data(source, log)
        for word in words_of(source):
            within = next((span for span in spans if span.start <= word.start < span.end), None)
            balance[word.key] += 1 if within else -1
            if within:
                kinds[word.key] = within.kind
    hidden = [word for word in words_of(phrase) if word.key in kinds and balance[word.key] >= 0]
    return _hide(phrase, (Span(kinds[word.key], word.start, word.end) for word in hidden))


def _is_one_name(text: str, first: Span, second: Span) -> bool:
    return first.kind is second.kind is Kind.NAME and text[first.end : second.start] in (" ", "-")


def _hide(text: str, spans: Iterable[Span]) -> str:
    pieces, end = [], 0
    for span in spans:
        pieces += [text[end : span.start], f"[{span.kind}]"]
        end = span.end
    return "".join(pieces) + text[end:]
