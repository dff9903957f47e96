"""The utterances that show, and their families, as arrays in memory."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import NotFoundError
from intentry.core.partitions import map_partitions
from intentry.core.progress import step
from intentry.store.utterances import ROWS_PER_WRITE, Analysis
from intentry.text.families import representative
from intentry.text.preprocessor import Preprocessor


class Corpus:
    """A *row* is a position in these arrays, and a *family* a position in the family arrays. Both shift when a
    file is imported or a rule changes, so only utterance ids are ever stored or sent. A family's id is that of its
    earliest member, and any member's id finds it."""

    def __init__(
        self,
        key: str,
        ids: Sequence[int],
        source_ids: Sequence[int],
        texts: list[str],
        analyses: Sequence[Analysis],
        *,
        traffic_sources: Collection[int],
        representatives: str,
    ) -> None:
        self.key = key
        """Differs whenever the utterances or their families might."""
        self.ids = np.array(ids, np.int64)
        self.source_ids = np.array(source_ids, np.int64)
        self.traffic: Bools = np.isin(self.source_ids, list(traffic_sources))
        self.texts = texts
        self.cleaned = [
            text if made.cleaned is None else made.cleaned for text, made in zip(texts, analyses, strict=True)
        ]
        """What the encoder reads."""
        self.tokens = [made.tokens for made in analyses]
        """Normalised words and entity types, joined by spaces, as are `terms`."""
        self.terms = [made.terms for made in analyses]
        self.normalised = np.array([made.normalised for made in analyses], np.int64)
        """Hashes of the normalised texts."""
        self._choice = representatives

        hashes = np.array([made.family for made in analyses], np.int64)
        _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        self._first_rows = np.sort(first)
        self.family_of: Ints = np.searchsorted(self._first_rows, first[inverse])
        self.family_ids: Ints = self.ids[self._first_rows]
        self.family_count = len(first)
        self.sizes: Ints = np.bincount(self.family_of, minlength=self.family_count)
        self._by_family = np.argsort(self.family_of, kind="stable")
        self._starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def representatives(self) -> Ints:
        """The row that stands for each family."""
        rows = self._first_rows.copy()
        for family in np.flatnonzero(self.sizes > 1).tolist():
            members = self.members(family).tolist()
            wordings = [self.texts[row] for row in members]
            if len(counts := Counter(wordings)) > 1:
                chosen = list(counts)[representative(list(counts), list(counts.values()), self._choice)]
                rows[family] = members[wordings.index(chosen)]
        return rows

    def members(self, family: int) -> Ints:
        """A family's rows, in import order."""
        return self._by_family[self._starts[family] :][: self.sizes[family]]

    def rows_in(self, families: Ints) -> Ints:
        """The rows of several families, in import order."""
        chosen = np.zeros(self.family_count, bool)
        chosen[families] = True
        return np.flatnonzero(chosen[self.family_of])

    def per_family(self, rows: Bools) -> Ints:
        """How many members of each family the mask holds."""
        return np.bincount(self.family_of[rows], minlength=self.family_count)

    def shown_among(self, rows: Bools) -> Ints:
        """Like `representatives`, but a family whose own is not among `rows` is shown by its first member that is."""
        stand_ins = np.flatnonzero(rows & ~rows[self.representatives][self.family_of])
        families, first = np.unique(self.family_of[stand_ins], return_index=True)
        shown = self.representatives.copy()
        shown[families] = stand_ins[first]
        return shown

    def rows(self, ids: Iterable[int]) -> Ints:
        wanted = list(ids)
        last = int(self.ids[-1]) if len(self) else 0
        rows = self.rows_present(np.array([id_ for id_ in wanted if 0 < id_ <= last], np.int64))
        if len(rows) < len(wanted):
            missing = min(set(wanted) - set(self.ids[rows].tolist()))
            raise NotFoundError(f"There is no utterance {missing}. Its import may have been undone.")
        return rows

    def rows_present(self, ids: Ints) -> Ints:
        """Like `rows`, passing over the ids that are not here."""
        rows = np.searchsorted(self.ids, ids)
        inside = rows < len(self)
        present: Ints = rows[inside][self.ids[rows[inside]] == ids[inside]]
        return present

    def families(self, ids: Iterable[int]) -> Ints:
        """The family of each of these utterances."""
        return self.family_of[self.rows(ids)]

    def mask(self, ids: Ints) -> Bools:
        mask = np.zeros(len(self), bool)
        mask[self.rows_present(ids)] = True
        return mask


def analyse(preprocessor: Preprocessor, texts: Sequence[str]) -> list[Analysis]:
    distinct = list(dict.fromkeys(texts))
    analyses: list[Analysis] = []
    with step("Finding families", len(distinct)) as advance:
        for partition in map_partitions(partial(_analyse_partition, preprocessor), distinct, ROWS_PER_WRITE):
            analyses += partition
            advance(len(partition))
    by_text = dict(zip(distinct, analyses, strict=True))
    return [by_text[text] for text in texts]


def short_hash(text: str) -> int:
    """64 bits, which the databases and numpy all hold as one integer."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def _analyse_partition(preprocessor: Preprocessor, texts: list[str]) -> list[Analysis]:
    return [
        Analysis(
            cleaned=None if processed.cleaned == processed.text else processed.cleaned,
            normalised=short_hash(processed.normalised),
            tokens=" ".join(processed.tokens),
            terms=" ".join(processed.terms),
            family=short_hash(processed.family),
        )
        for processed in preprocessor.process_all(texts)
    ]
