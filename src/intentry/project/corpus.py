"""The utterances that show, and their families, as arrays in memory."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import zip_longest

import numpy as np

from intentry.core.arrays import Bools, Ints
from intentry.core.errors import NotFoundError
from intentry.core.hashes import short_hash
from intentry.core.partitions import map_distinct
from intentry.core.records import SERVER_LOG, SourceKind
from intentry.discover.requests.wording import read_whole, spread_turns
from intentry.project.conversations import StoredConversation, stored_conversations
from intentry.project.source import Source
from intentry.store.utterances import Analysis, UtteranceTable
from intentry.text.families import representative
from intentry.text.languages import short_code
from intentry.text.preprocessor import PARTITION_SIZE, Preprocessor
from intentry.text.settings import TextSettings

NO_CONVERSATION = -1

_MOST_TURNS = 500  # with more, the "conversation" is a channel or a placeholder, and each utterance stands alone


class Corpus:
    """A *row* is a position in these arrays, and a *family* a position in the family arrays. Both shift when a
    file is imported or a rule changes, so only utterance ids are ever stored or sent. A family's id is that of its
    earliest member, and any member's id finds it."""

    def __init__(
        self,
        sources: Collection[Source],
        settings: TextSettings,
        preprocessor: Preprocessor,
        rows: Sequence[tuple[int, int, str, Analysis | None]],
        declared: Mapping[int, str],
        conversations: Sequence[StoredConversation],
        all_turns: bool,
    ) -> None:
        """`rows` hold each utterance's id, its source's, its text, and its analysis if the store has one. `declared`
        has the languages that files gave their utterances, by id."""
        self.settings, self.preprocessor = settings, preprocessor
        imports = [(source.id, source.imported_at) for source in sources]
        self.ids = np.array([row[0] for row in rows], np.int64)
        self.source_ids = np.array([row[1] for row in rows], np.int64)
        self.traffic: Bools = np.isin(self.source_ids, [it.id for it in sources if it.kind == SourceKind.TRAFFIC])
        self._turn_rows = self.rows_present(np.array([turn.id for turns in conversations for turn in turns], np.int64))
        self._turn_starts = np.cumsum([0, *map(len, conversations)])
        self.conversation_of: Ints = np.full(len(rows), NO_CONVERSATION)
        self.conversation_of[self._turn_rows] = np.repeat(np.arange(len(conversations)), np.diff(self._turn_starts))
        lengths = np.append(np.diff(self._turn_starts), 0)[self.conversation_of]
        served = np.isin(self.source_ids, [it.id for it in sources if it.format == SERVER_LOG])
        self.in_conversation: Bools = self.traffic & (lengths > 0) & (lengths <= _MOST_TURNS) & (not all_turns)
        """The rows that shares count by their conversation."""
        self.sifted: Bools = self.in_conversation & ~served
        """Those of them that count only if they are requests. Whatever a server was asked is a request."""
        whole = dict(self._whole_sentences(conversations))
        self.as_imported = {row: rows[row][2] for row in whole}
        """The own texts of the rows that stand for a sentence spread over several turns."""
        made_from = (imports, preprocessor.fingerprint, settings.representative, *([len(whole)] if whole else []))
        self.key = f"{short_hash(repr(made_from)) % 2**64:016x}"
        """Differs whenever the utterances or their families might."""
        missing = {id_: text for id_, _, text, made in rows if made is None}
        made_now = analyse(preprocessor, missing.values(), map(declared.get, missing))
        self._unsaved = dict(zip(missing, made_now, strict=True))
        texts, analyses = [row[2] for row in rows], [made or self._unsaved[id_] for id_, _, _, made in rows]
        for (row, text), analysis in zip(whole.items(), analyse(preprocessor, whole.values()), strict=True):
            texts[row], analyses[row] = text, analysis
        self.texts = texts
        """As they are read: a sentence that runs over several turns is whole in one of its rows."""
        self.cleaned = [
            text if made.cleaned is None else made.cleaned for text, made in zip(texts, analyses, strict=True)
        ]
        """What the encoder reads."""
        self.tokens = [made.tokens for made in analyses]
        """Normalised words and entity types, joined by spaces, as are `terms`."""
        self.terms = [made.terms for made in analyses]
        self.normalised = np.array([made.normalised for made in analyses], np.int64)
        """Hashes of the normalised texts."""
        self.languages = [sys.intern(made.language or settings.language) for made in analyses]
        """The one that each was read in."""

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

    def _whole_sentences(self, conversations: Sequence[StoredConversation]) -> Iterator[tuple[int, str]]:
        for number, turns in enumerate(conversations):
            if self.sifted[(rows := self.turns(number))[0]]:
                yield from ((int(rows[at]), read_whole(turns, its)) for at, its in spread_turns(turns))

    def turns(self, conversation: int) -> Ints:
        """A conversation's rows, in the order said."""
        return self._turn_rows[self._turn_starts[conversation] : self._turn_starts[conversation + 1]]

    def own_text(self, row: int) -> str:
        return self.as_imported.get(row, self.texts[row])

    def save_analyses(self, table: UtteranceTable) -> None:
        """Store the analyses that had to be made, so that the next process need not."""
        unsaved, self._unsaved = self._unsaved, {}
        table.save_analyses(short_hash(self.preprocessor.fingerprint), unsaved)

    @cached_property
    def representatives(self) -> Ints:
        """The row that stands for each family."""
        rows = self._first_rows.copy()
        for family in np.flatnonzero(self.sizes > 1).tolist():
            members = self.members(family).tolist()
            wordings = [self.texts[row] for row in members]
            if len(counts := Counter(wordings)) > 1:
                chosen = list(counts)[representative(list(counts), list(counts.values()), self.settings.representative)]
                rows[family] = members[wordings.index(chosen)]
        return rows

    def languages_of(self, rows: Iterable[int]) -> list[str]:
        return [self.languages[row] for row in rows]

    def language_shares(self) -> dict[str, float]:
        """Of the utterances, the commonest language first."""
        return {code: count / len(self) for code, count in Counter(self.languages).most_common()}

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


def load_corpus(
    table: UtteranceTable,
    sources: Collection[Source],
    settings: TextSettings,
    preprocessor: Preprocessor,
    all_turns: bool,
) -> Corpus:
    source_ids = [source.id for source in sources]
    rows = list(table.analysed(source_ids, short_hash(preprocessor.fingerprint)))
    needed = settings.other_languages and any(made is None for *_, made in rows)
    declared = table.declared_languages(source_ids) if needed else {}
    return Corpus(sources, settings, preprocessor, rows, declared, stored_conversations(table, sources), all_turns)


def analyse(preprocessor: Preprocessor, texts: Iterable[str], declared: Iterable[str | None] = ()) -> list[Analysis]:
    """`declared` has the language that each text's file gives it, if any."""
    choices = preprocessor.languages if len(preprocessor.languages) > 1 else ()
    codes = (code if code in choices else None for code in map(short_code, declared))
    rows, made = list(zip_longest(texts, codes)), dict[tuple[str, str | None], Analysis]()
    for language in dict.fromkeys(code for _, code in rows):
        same = [row for row in rows if row[1] == language]
        work = partial(_analysis, preprocessor, language)
        made |= zip(
            same, map_distinct(work, (text for text, _ in same), PARTITION_SIZE, "Finding families"), strict=True
        )
    return [made[row] for row in rows]


def _analysis(preprocessor: Preprocessor, language: str | None, text: str) -> Analysis:
    processed = preprocessor.process(text, language)
    return Analysis(
        cleaned=None if processed.cleaned == text else processed.cleaned,
        normalised=short_hash(processed.normalised),
        tokens=" ".join(processed.tokens),
        terms=" ".join(processed.terms),
        family=short_hash(processed.family),
        language=processed.language,
    )
