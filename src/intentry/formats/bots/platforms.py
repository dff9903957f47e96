"""Fits a dataset to a platform's rules for names and sizes, and counts all that does not fit."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from intentry.core.errors import TooFewExamplesError
from intentry.core.records import Dataset, IntentInfo, Mark, Record, name_key
from intentry.formats.export_report import ExportReport

OUT_OF_SCOPE = "out_of_scope"
"""The label that stands for the mark in formats which have only labels."""
EXAMPLES_ONLY = "This file holds intents and their examples only."
NO_REPLACEMENT = (
    f"{EXAMPLES_ONLY} It does not replace your bot: restoring it over one would lose its responses, slots and dialogue."
)
_UNLIMITED = 10**12
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]+")
_LANGUAGE = re.compile(r"[A-Za-z]{2}(?:[-_][A-Za-z0-9]{2,4})?")


class Example(NamedTuple):
    text: str
    labels: tuple[str, ...]
    """In the platform's spelling. Out of scope is its `fallback` name."""
    language: str


def one_line(text: str) -> str:
    return (text if text.isprintable() and "  " not in text else _BREAKS.sub(" ", text)).strip()


def ascii_letters(name: str) -> str:
    return unicodedata.normalize("NFKD", name.replace("ß", "ss")).encode("ascii", "ignore").decode()


def replacing_all(pattern: str) -> Callable[[str], str]:
    """A name cleaner that puts an underscore for each run of what `pattern` matches, except at the ends."""
    return lambda name: "_".join(filter(None, re.split(f"(?:{pattern})+", one_line(name))))


@dataclass(frozen=True, kw_only=True)
class Platform:
    """A platform's rules, as data. Sizes count UTF-16 units, the strictest of the ways in which vendors count."""

    format: str
    clean_name: Callable[[str], str] = one_line
    clean_text: Callable[[str], str] = str
    fallback: str | None = OUT_OF_SCOPE
    """The name for out-of-scope examples, or None if it takes none."""
    reserved: tuple[str, ...] = ()
    name_length: int = _UNLIMITED
    text_length: int = _UNLIMITED
    several_labels: bool = False
    unlabelled: bool = False
    repeats: Literal["kept", "once per intent", "once per intent in any case", "once"] = "once per intent"
    is_bot: bool = True
    descriptions: bool = True
    description_length: int = _UNLIMITED
    value_lists: bool = True
    most_intents: int = _UNLIMITED
    most_per_intent: int = _UNLIMITED
    most_examples: int = _UNLIMITED
    most_size: int = _UNLIMITED
    size_of: Callable[[Example], int] = lambda example: utf16_length(example.text)


@dataclass
class Fitted:
    platform: Platform
    language: str
    examples: list[Example] = field(default_factory=list)
    intents: list[IntentInfo] = field(default_factory=list)
    """Those that have an example, under their platform names."""
    value_lists: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    losses: Counter[str] = field(default_factory=Counter)
    renamed: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def texts_by_intent(self) -> dict[str, dict[str, list[str]]]:
        """First label -> language -> texts."""
        grouped: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for example in self.examples:
            grouped[example.labels[0]][example.language].append(example.text)
        return grouped

    @property
    def languages(self) -> list[str]:
        """The commonest first."""
        return [language for language, _ in Counter(example.language for example in self.examples).most_common()]

    def report(self, *paths: Path) -> ExportReport:
        return ExportReport(
            format=self.platform.format,
            paths=tuple(map(str, paths)),
            utterances=len(self.examples),
            intents=len(self.intents),
            losses=dict(+self.losses),
            renamed=self.renamed,
            warnings=tuple(self.warnings),
        )


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def fit(dataset: Dataset, platform: Platform) -> Fitted:
    fitted = Fitted(platform, dataset.language or "en", warnings=[NO_REPLACEMENT] if platform.is_bot else [])
    described = {intent.name: intent for intent in dataset.intents}
    every_name = [*described, *(name for record in dataset.records for name in record.intents)]
    names = fit_names(every_name, platform)
    candidates = list(_without_repeats(_examples(dataset.records, names, fitted), fitted))
    fitted.examples = _within_limits(candidates, fitted)
    if not fitted.examples:
        why = "; ".join(f"{reason}: {count:,}" for reason, count in (+fitted.losses).items())
        raise TooFewExamplesError(
            f"There is nothing that {platform.format} can hold ({why or 'no utterances'}). "
            "Label some utterances first, or export to csv."
        )
    used = {label for example in fitted.examples for label in example.labels}
    for name, written in names.items():
        if written not in used:
            fitted.losses["intents without examples left out"] += 1
            continue
        about = described.get(name, IntentInfo(name))
        fitted.intents.append(replace(about, name=written, description=_description(about, fitted)))
        if written != name:
            fitted.renamed[name] = written
    if platform.value_lists:
        fitted.value_lists = _value_lists(dataset)
    else:
        fitted.losses["entity value lists left out"] += len(dataset.value_lists)
    return fitted


def fit_names(names: Iterable[str], platform: Platform, taken: Iterable[str] = ()) -> dict[str, str]:
    """A legal name for each, no two alike in any case. A name that is legal already keeps its spelling."""
    used = {name_key(name) for name in (*taken, *platform.reserved, platform.fallback or "")}

    def cut(name: str, length: int) -> str:
        name = name[:length]
        while utf16_length(name) > length:
            name = name[:-1]
        return platform.clean_name(name) or "intent"

    wishes = {name: cut(platform.clean_name(name), platform.name_length) for name in dict.fromkeys(names)}
    fitted = {}
    for name in sorted(wishes, key=lambda name: wishes[name] != name):
        written, number = wishes[name], 1
        while name_key(written) in used:
            number += 1
            written = f"{cut(wishes[name], platform.name_length - len(str(number)) - 1).rstrip('_-')}_{number}"
        used.add(name_key(written))
        fitted[name] = written
    return {name: fitted[name] for name in wishes}


def language_of(record: Record, default: str) -> str:
    """A bot in several languages is imported with a `language` column."""
    code = record.columns.get("language", "")
    return code.lower().replace("_", "-") if code and _LANGUAGE.fullmatch(code) else default


def fit_text(text: str, platform: Platform, losses: Counter[str]) -> str | None:
    cleaned = platform.clean_text(text)
    if not cleaned.strip():
        losses["utterances left out, with no character that the format allows"] += 1
    elif utf16_length(cleaned) > platform.text_length:
        losses[f"utterances left out, longer than {platform.text_length:,} characters"] += 1
    else:
        if cleaned != text:
            what = "line breaks or extra spaces" if cleaned == one_line(text) else "characters that the format reserves"
            losses[f"utterances altered, to remove {what}"] += 1
        return cleaned
    return None


def _examples(records: Sequence[Record], names: dict[str, str], fitted: Fitted) -> Iterator[tuple[Example, int | None]]:
    """Each example with its family."""
    platform, losses = fitted.platform, fitted.losses
    for record in records:
        labels = tuple(names[name] for name in record.intents)
        if record.refused:
            losses['"no" labels left out'] += len(record.refused)
        if record.mark is Mark.IGNORED:
            losses["ignored utterances left out"] += 1
            continue
        if record.mark is Mark.OUT_OF_SCOPE and not labels:
            if platform.fallback is None:
                losses["out-of-scope utterances left out"] += 1
                continue
            labels = (platform.fallback,)
        if not labels and not platform.unlabelled:
            losses["unlabelled utterances left out"] += 1
        elif (text := fit_text(record.text, platform, losses)) is not None:
            if len(labels) > 1 and not platform.several_labels:
                losses["second and further labels left out"] += len(labels) - 1
                labels = labels[:1]
            yield Example(text, labels, language_of(record, fitted.language)), record.family


def _without_repeats(
    examples: Iterable[tuple[Example, int | None]], fitted: Fitted
) -> Iterator[tuple[Example, int | None]]:
    rule = fitted.platform.repeats
    seen: dict[object, tuple[str, ...]] = {}
    for example, family in examples:
        text = example.text if rule == "once per intent" else example.text.casefold().strip()
        key = (text, example.language, None if rule == "once" else frozenset(example.labels))
        if rule == "kept" or key not in seen:
            seen[key] = example.labels
            yield example, family
        elif set(seen[key]) == set(example.labels):
            fitted.losses["repeated utterances left out"] += 1
        else:
            fitted.losses["utterances left out, already under another intent"] += 1


def _within_limits(candidates: list[tuple[Example, int | None]], fitted: Fitted) -> list[Example]:
    """Where not all fit, the intents take turns, and each gives one of every family before a second of any."""
    platform, losses = fitted.platform, fitted.losses
    members: Counter[object] = Counter()
    queues: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for at, (example, family) in enumerate(candidates):
        members[example.labels, family] += family is not None
        queues[example.labels].append((members[example.labels, family], at))
    turns: list[tuple[int, int]] = []
    for rank, queue in enumerate(sorted(queues.values(), key=len, reverse=True)):
        if rank >= platform.most_intents:
            losses[f"utterances left out, past the limit of {platform.most_intents:,} intents"] += len(queue)
            continue
        kept = sorted(queue)[: platform.most_per_intent]
        losses[f"utterances left out, past the limit of {platform.most_per_intent:,} an intent"] += len(queue) - len(
            kept
        )
        turns += [(turn, at) for turn, (_, at) in enumerate(kept)]
    chosen, size = [], 0
    for _, at in sorted(turns)[: platform.most_examples]:
        size += platform.size_of(candidates[at][0])
        if size > platform.most_size:
            break
        chosen.append(at)
    losses["utterances left out, past the limit for a whole bot"] += len(turns) - len(chosen)
    return [candidates[at][0] for at in sorted(chosen)]


def _description(intent: IntentInfo, fitted: Fitted) -> str:
    description, platform = one_line(intent.description), fitted.platform
    if not platform.descriptions:
        fitted.losses["descriptions left out"] += bool(description)
    elif len(description) > platform.description_length:
        fitted.losses[f"descriptions cut to {platform.description_length} characters"] += 1
    return description[: platform.description_length]


_ENTITY_NAMES = Platform(
    format="",
    fallback=None,
    name_length=30,
    clean_name=lambda name: re.sub(r"^(?=\d)", "n", replacing_all("[^A-Za-z0-9]")(ascii_letters(name))),
)


def _value_lists(dataset: Dataset) -> dict[str, dict[str, list[str]]]:
    """Under names that every platform takes."""
    names = fit_names(dataset.value_lists, _ENTITY_NAMES)
    return {
        names[name]: {
            one_line(value): [one_line(each) for each in dict.fromkeys(synonyms) if each != value]
            for value, synonyms in values.items()
        }
        for name, values in dataset.value_lists.items()
        if values
    }
