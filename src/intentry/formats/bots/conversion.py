"""Turns a dataset into what one platform can hold, and counts all that it cannot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from intentry.core.errors import TooFewExamplesError
from intentry.core.records import Dataset, IntentInfo, Mark, Record
from intentry.formats.bots import entities, languages
from intentry.formats.bots.platforms import NO_REPLACEMENT, Example, Platform, cut, one_line, utf16_length
from intentry.formats.export_report import ExportReport

FURTHER_LABELS = "second and further labels left out"


@dataclass
class Conversion:
    platform: Platform
    examples: list[Example] = field(default_factory=list)
    intents: list[IntentInfo] = field(default_factory=list)
    """Those that have an example, under their platform names."""
    value_lists: entities.ValueLists = field(default_factory=dict)
    losses: Counter[str] = field(default_factory=Counter)
    renamed: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def by_intent(self) -> dict[str, dict[str, list[Example]]]:
        """First label -> language -> examples."""
        grouped: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
        for example in self.examples:
            grouped[example.labels[0]][example.language].append(example)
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


class _FamilyExample(NamedTuple):
    example: Example
    family: int | None


def convert(dataset: Dataset, platform: Platform) -> Conversion:
    conversion = Conversion(platform, warnings=[NO_REPLACEMENT] if platform.is_bot else [])
    described, losses = {intent.name: intent for intent in dataset.intents}, conversion.losses
    names = platform.spellings([*described, *(name for record in dataset.records for name in record.intents)])
    candidates = _without_repeats(_candidates(dataset, names, conversion), platform, losses)
    if not (examples := _within_limits(candidates, platform, losses)):
        why = "; ".join(f"{reason}: {count:,}" for reason, count in (+losses).items())
        raise TooFewExamplesError(
            f"There is nothing that {platform.format} can hold ({why or 'no utterances'}). "
            "Label some utterances first, or export to csv."
        )
    used = {label for example in examples for label in example.labels}
    for name, written in names.items():
        if written not in used:
            losses["intents without examples left out"] += 1
            continue
        about = described.get(name, IntentInfo(name))
        conversion.intents.append(replace(about, name=written, description=_description(about, platform, losses)))
        if written != name:
            conversion.renamed[name] = written
    if platform.entities is None:
        conversion.examples = examples
        losses["entity value lists left out"] += len(dataset.value_lists)
    else:
        conversion.value_lists, conversion.examples = entities.convert_types(
            dataset.value_lists, examples, platform.entities, losses, conversion.warnings
        )
    return conversion


def convert_example(example: Example, platform: Platform, losses: Counter[str]) -> Example | None:
    """With the text, labels and annotations that the platform can hold, or None if it cannot hold the text."""
    text = platform.clean_text(example.text)
    if not text.strip():
        losses["utterances left out, with no character that the format allows"] += 1
        return None
    if utf16_length(text) > platform.text_length:
        losses[f"utterances left out, longer than {platform.text_length:,} characters"] += 1
        return None
    if text != example.text:
        what = (
            "line breaks or extra spaces" if text == one_line(example.text) else "characters that the format reserves"
        )
        losses[f"utterances altered, to remove {what}"] += 1
    if (labels := platform.holdable(example.labels)) != example.labels:
        losses[FURTHER_LABELS] += len(example.labels) - len(labels)
    annotations = entities.convert_annotations(example, text, platform, losses) if example.entities else ()
    return Example(text, labels, example.language, annotations)


def _candidates(dataset: Dataset, names: dict[str, str], conversion: Conversion) -> Iterator[_FamilyExample]:
    platform, losses = conversion.platform, conversion.losses
    labelled: list[tuple[Record, tuple[str, ...]]] = []
    for record in dataset.records:
        if record.refused:
            losses['"no" labels left out'] += len(record.refused)
        if record.mark is Mark.IGNORED:
            losses["ignored utterances left out"] += 1
        elif record.intents or (platform.unlabelled and record.mark is not Mark.OUT_OF_SCOPE):
            labelled.append((record, tuple(names[name] for name in record.intents)))
        elif record.mark is not Mark.OUT_OF_SCOPE:
            losses["unlabelled utterances left out"] += 1
        elif platform.fallback is None:
            losses["out-of-scope utterances left out"] += 1
        else:
            labelled.append((record, (platform.fallback,)))
    tags = languages.tags_of([record for record, _ in labelled], dataset.language or "en")
    codes = platform.languages.for_tags(Counter(tags)) if platform.languages else dict.fromkeys(tags, "")
    if platform.is_bot and not platform.languages and len(roots := sorted(set(map(languages.root_of, codes)))) > 1:
        conversion.warnings.append(f"This format names no language, so these are in one file: {', '.join(roots)}.")
    for (record, labels), tag in zip(labelled, tags, strict=True):
        if (code := codes[tag]) is None:
            losses[f"utterances left out, in a language that the platform lacks ({tag})"] += 1
        elif example := convert_example(Example(record.text, labels, code, record.entities), platform, losses):
            yield _FamilyExample(example, record.family)


def _without_repeats(
    candidates: Iterable[_FamilyExample], platform: Platform, losses: Counter[str]
) -> list[_FamilyExample]:
    if (rule := platform.repeats) == "kept":
        return list(candidates)
    kept: dict[object, _FamilyExample] = {}
    for candidate in candidates:
        example = candidate.example
        text = example.text if rule == "once per intent" else example.text.casefold().strip()
        key = (text, example.language, None if rule == "once" else frozenset(example.labels))
        if (first := kept.setdefault(key, candidate)) is candidate:
            continue
        if set(first.example.labels) != set(example.labels):
            losses["utterances left out, already under another intent"] += 1
            continue
        losses["repeated utterances left out"] += 1
        if example.entities and not first.example.entities:
            kept[key] = candidate
    return list(kept.values())


def _within_limits(candidates: list[_FamilyExample], platform: Platform, losses: Counter[str]) -> list[Example]:
    groups: dict[str, dict[int, _FamilyExample]] = defaultdict(dict)
    for at, candidate in enumerate(candidates):
        groups[candidate.example.language if platform.limits_per_language else ""][at] = candidate
    chosen = sorted(at for group in groups.values() for at in _taking_turns(group, platform, losses))
    return [candidates[at].example for at in chosen]


def _taking_turns(candidates: dict[int, _FamilyExample], platform: Platform, losses: Counter[str]) -> list[int]:
    """Where not all fit, the intents take turns, and each gives one of every family before a second of any."""
    members: Counter[object] = Counter()
    queues: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for at, (example, family) in candidates.items():
        members[example.labels, family] += family is not None
        queues[example.labels].append((members[example.labels, family], at))
    turns: list[tuple[int, int]] = []
    for rank, queue in enumerate(sorted(queues.values(), key=len, reverse=True)):
        if rank >= platform.most_intents:
            losses[f"utterances left out, past the limit of {platform.most_intents:,} intents"] += len(queue)
            continue
        kept = sorted(queue)[: platform.most_per_intent]
        surplus = len(queue) - len(kept)
        losses[f"utterances left out, past the limit of {platform.most_per_intent:,} an intent"] += surplus
        turns += [(turn, at) for turn, (_, at) in enumerate(kept)]
    chosen, size = [], 0
    for _, at in sorted(turns)[: platform.most_examples]:
        size += platform.size_of(candidates[at].example)
        if size > platform.most_size:
            break
        chosen.append(at)
    losses["utterances left out, past the limit for a whole bot"] += len(turns) - len(chosen)
    return chosen


def _description(intent: IntentInfo, platform: Platform, losses: Counter[str]) -> str:
    description, length = one_line(intent.description), platform.description_length
    if utf16_length(description) > length:
        losses[f"descriptions cut to {length} characters" if length else "descriptions left out"] += 1
    return cut(description, length)
