"""Which families a change of rules would merge or split."""

from dataclasses import dataclass

import numpy as np

from intentry.core.arrays import Ints
from intentry.project.corpus import Corpus
from intentry.project.state import State

_PARTS_SHOWN = 6


@dataclass(frozen=True)
class FamilyPart:
    """Utterances that are together both before and after."""

    utterance_id: int
    text: str
    utterances: int
    intents: tuple[str, ...]


@dataclass(frozen=True)
class Regrouped:
    """One family, and the parts that would join to make it or into which it would fall."""

    utterances: int
    part_count: int
    parts: tuple[FamilyPart, ...]
    """The largest few, with each labelling among them where there is room."""
    conflict: bool
    """Its members are not labelled alike."""


@dataclass(frozen=True)
class Effect:
    families_before: int
    families_after: int
    merge_count: int
    split_count: int
    new_conflicts: int
    """Merges that would join differently labelled utterances: the sign of a rule that goes too far."""
    merges: tuple[Regrouped, ...]
    """Conflicts first, then the largest."""
    splits: tuple[Regrouped, ...]


def effect_of(before: Corpus, after: Corpus, state: State, limit: int) -> Effect:
    merged, split = _mixed(after, before), _mixed(before, after)
    conflicts_before, conflicts_after = (state.labels.conflicting_families(corpus) for corpus in (before, after))
    old_conflicts = after.families(before.family_ids[conflicts_before].tolist())
    return Effect(
        families_before=before.family_count,
        families_after=after.family_count,
        merge_count=len(merged),
        split_count=len(split),
        new_conflicts=len(np.setdiff1d(np.intersect1d(merged, conflicts_after), old_conflicts)),
        merges=_describe(merged, after, before, conflicts_after, state, limit),
        splits=_describe(split, before, after, conflicts_before, state, limit),
    )


def _mixed(whole: Corpus, other: Corpus) -> Ints:
    """The families of one grouping whose members lie in several of the other's."""
    first_members = whole.rows_present(whole.family_ids)
    strays = other.family_of != other.family_of[first_members][whole.family_of]
    return np.unique(whole.family_of[strays])


def _describe(
    families: Ints, whole: Corpus, other: Corpus, conflicts: Ints, state: State, limit: int
) -> tuple[Regrouped, ...]:
    in_conflict = np.isin(families, conflicts)
    described = []
    for at in np.lexsort((-whole.sizes[families], ~in_conflict))[:limit].tolist():
        rows = whole.members(families[at])
        _, firsts, sizes = np.unique(other.family_of[rows], return_index=True, return_counts=True)
        parts = [_part(whole, rows[firsts[n]], int(sizes[n]), state) for n in np.argsort(-sizes, kind="stable")]
        leaders = {part.intents: part for part in reversed(parts)}
        parts.sort(key=lambda part: leaders[part.intents] is not part)
        described.append(Regrouped(len(rows), len(parts), tuple(parts[:_PARTS_SHOWN]), bool(in_conflict[at])))
    return tuple(described)


def _part(corpus: Corpus, row: int, size: int, state: State) -> FamilyPart:
    utterance_id = int(corpus.ids[row])
    names = sorted(state.intents[intent].name for intent in state.labels.of(utterance_id).intents)
    return FamilyPart(utterance_id, corpus.texts[row], size, tuple(names))
