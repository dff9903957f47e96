"""Pairs of intents that a detector mixes up, and what to do about each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from intentry.model.evaluation.report import Advice, ConfusedPair, LogRow

_MERGE_SHARE = 0.25  # of each intent's utterances; two halves of one intent lose about 0.5 to each other
_MERGE_EVIDENCE = 4  # utterances
_SURE_LEAD = 0.8  # of the wrong intent's probability over the true one's
_OUTNUMBERED = 3  # a detector is surely wrong about an intent with this many times fewer examples than its rival
_UTTERANCES_KEPT = 20


@dataclass
class _Drift:
    """One intent's utterances that were given another, instead of it or as well."""

    instead: list[LogRow] = field(default_factory=list)
    as_well: list[LogRow] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.instead) + len(self.as_well)


def confused_pairs(log: Sequence[LogRow]) -> list[ConfusedPair]:
    """The pairs with most errors first. Unverified answers alone list a pair only if it looks like one intent."""
    drifts: defaultdict[tuple[str, str], _Drift] = defaultdict(_Drift)
    for row in log:
        usurper = row.best if row.best not in row.truth + row.unverified else None
        for true in row.missed or row.truth:
            for other in {usurper, *row.wrong, *row.unverified}:
                if other is not None:
                    drift = drifts[true, other]
                    (drift.instead if other == usurper or row.missed else drift.as_well).append(row)

    support = Counter(intent for row in log for intent in row.truth)
    pairs = []
    for one, other in sorted({(min(pair), max(pair)) for pair in drifts}):
        if len(drifts[one, other].instead) < len(drifts[other, one].instead):
            one, other = other, one
        pair = _pair(one, other, drifts[one, other], drifts[other, one], support)
        if pair.first_as_second or pair.advice is Advice.MERGE:
            pairs.append(pair)
    return sorted(
        pairs, key=lambda pair: (pair.advice is not Advice.MERGE, -pair.first_as_second - pair.second_as_first)
    )


def _pair(first: str, second: str, there: _Drift, back: _Drift, support: Counter[str]) -> ConfusedPair:
    errors = _distinct(sorted(there.instead + back.instead, key=lambda row: row.slu_score or 0))
    mixed = _distinct(errors + there.as_well + back.as_well)
    mostly_sure = 2 * sum((row.slu_score or 0) <= -_SURE_LEAD for row in errors) > len(mixed)
    outnumbered = support[first] * _OUTNUMBERED <= support[second]
    mutual = min(len(there) / max(support[first], 1), len(back) / max(support[second], 1))
    if mutual >= _MERGE_SHARE and len(mixed) >= _MERGE_EVIDENCE and not mostly_sure:
        advice = Advice.MERGE
        suggestion = f"Merge {first} and {second}: each is often taken for the other. If they differ, redraw the line."
    elif mostly_sure and not outnumbered:
        advice = Advice.CHECK_LABELS
        suggestion = "Check these labels: the detector is sure of the other intent, which often means a slip."
    else:
        advice = Advice.ADD_EXAMPLES
        needy = f"both {first} and {second}" if 2 * len(back.instead) > len(there.instead) else first
        suggestion = f"Add examples of {needy}, worded like these."
    return ConfusedPair(
        first=first,
        second=second,
        first_as_second=len(there.instead),
        second_as_first=len(back.instead),
        together=len(there.as_well) + len(back.as_well),
        advice=advice,
        suggestion=suggestion,
        utterances=mixed[:_UTTERANCES_KEPT],
    )


def _distinct(rows: list[LogRow]) -> list[LogRow]:
    return list({(row.text, row.truth): row for row in rows}.values())
