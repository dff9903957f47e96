"""Erasing a conversation, a source, or all before a date."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import chain
from os import PathLike
from pathlib import Path

from intentry.core.errors import ConflictError, InputError, NotAllowedError, NotFoundError, StorageError
from intentry.core.progress import note, step
from intentry.core.records import SERVER_LOG
from intentry.core.times import span_of
from intentry.core.wording import counted
from intentry.project.corpus import Corpus
from intentry.project.erasing.leftovers import clear_cache, rewrite_old_models, runs_since
from intentry.project.erasing.quotes import Quotes
from intentry.project.language_model.proposals import PROPOSALS
from intentry.project.workspace import Workspace
from intentry.store import schema
from intentry.store.compaction import compact
from intentry.store.erasing import ERASE, ErasedUtterance, Scrubber, StoredUtterances, is_unfinished, mark_finished
from intentry.store.releases import ReleaseTable
from intentry.store.versions import backups

_EXAMPLES = 3
_CHOICES = ("conversation", "source", "before")


@dataclass(frozen=True, kw_only=True)
class ErasedSource:
    name: str
    utterances: int
    out_of: int
    undone: bool
    """Whether its import had been undone, which only hid it."""
    is_server_log: bool


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """What goes, and what still reflects it afterwards."""

    summary: str
    utterances: int
    conversations: int
    labelled: int
    """How many of the utterances take a label or a mark with them."""
    notes: int
    must_pass: int
    sources: list[ErasedSource]
    examples: list[str]
    descriptions: list[str]
    """The intents whose descriptions lose a quote."""
    undated: int
    """With `before`, the utterances that stay because they have no time."""
    shared_with: list[str]
    """With `source`, the earlier sources that keep the rows which it only repeated."""
    runs: list[int]
    """Those whose models may have learnt from it."""
    releases: list[str]
    """The folders into which those runs were released."""
    backups: list[str]


def erase(
    workspace: Workspace,
    *,
    conversation: str | None = None,
    source: int | str | PathLike[str] | None = None,
    before: str | date | None = None,
    dry_run: bool = False,
    expected: int | None = None,
) -> Erasure:
    """Remove a conversation, a source, or all that was said before a date, for good. It cannot be undone.

    A `conversation` goes from every file that has that id, unless `source` names one. `dry_run` only says what would
    go. If the number of utterances is not the `expected` one, nothing is erased.
    """
    if (conversation is None and source is None) == (before is None):
        raise InputError("Erase a conversation, a source, or all before a date.", options=_CHOICES)
    if not workspace.actor.editor:
        raise NotAllowedError("Only an editor can erase.")
    database, choice = workspace.store.database, _Choice(conversation, source, before)
    database.check_writable()
    with database.read() as connection:
        unfinished = is_unfinished(connection)
    if unfinished:
        _rewrite_files(workspace)
        note("Finished an earlier erasure, whose text had been left in the files.")
    with database.read() as connection:
        plan = _Plan(workspace, StoredUtterances(connection), choice)
    if dry_run or workspace.actor.dry_run or not plan.erased:
        return plan.erasure

    rewrite_old_models(workspace)
    with workspace.acting(seen=None).action(ERASE) as action:
        stored = StoredUtterances(action.connection)
        stored.refuse_if_busy()
        erased = choice.among(stored)
        if erased != plan.erased or stored.sizes() != plan.sizes or expected not in (None, len(erased)):
            raise ConflictError("The project has changed in the meantime, so nothing was erased. Erase again.")
        try:  # first, since afterwards nothing says which vectors were theirs
            clear_cache(workspace, plan.erased_texts, plan.surviving_texts)
        except OSError as error:
            raise StorageError(f"Cannot clear {error.filename}: {error.strerror}. Nothing was erased.") from error
        plan.scrubber.apply(action, void=[PROPOSALS])
        action.done(plan.erasure.summary, changed=len(erased))
    _rewrite_files(workspace)
    return plan.erasure


@dataclass(frozen=True)
class _Choice:
    conversation: str | None
    source: int | str | PathLike[str] | None
    before: str | date | None

    def among(self, stored: StoredUtterances) -> list[ErasedUtterance]:
        before = None if self.before is None else span_of(self.before)[0]
        erased = stored.matching(self.conversation, self.source_ids(stored), before)
        if self.conversation is not None and not erased:
            where = "The project" if self.source is None else self.source
            raise NotFoundError(f"{where} has no conversation {self.conversation!r}. Give its id as its file has it.")
        return erased

    def source_ids(self, stored: StoredUtterances) -> list[int]:
        """Every import of the file, be it named as the project has it, by its path, or by its id."""
        if self.source is None:
            return []
        given = str(self.source)
        for field, value in (("name", given), ("name", Path(given).name), ("id", given)):
            if ids := [id_ for id_, row in stored.sources.items() if str(row[field]) == value]:
                return ids
        known = ", ".join(dict.fromkeys(row["name"] for row in stored.sources.values())) or "none"
        raise NotFoundError(f"There is no source {given!r}. The project's sources are: {known}.")

    @property
    def words(self) -> str:
        """For the history, which must not name what was erased."""
        if self.before is not None:
            return f"said before {self.before}"
        return "of one source" if self.conversation is None else "of one conversation"


class _Plan:
    def __init__(self, workspace: Workspace, stored: StoredUtterances, choice: _Choice) -> None:
        self.sizes, self.erased = stored.sizes(), choice.among(stored)
        corpus, ids = workspace.corpus(), frozenset(it.id for it in self.erased)
        self.erased_texts, self.surviving_texts = set[str](), set[str]()
        # The corpus adds the sentences that run over several turns.
        as_read = zip(corpus.ids.tolist() * 2, corpus.texts + corpus.cleaned, strict=True)
        for id_, text in chain(stored.wordings(), as_read):
            (self.erased_texts if id_ in ids else self.surviving_texts).add(text)
        quotes = Quotes(self.erased_texts, self.surviving_texts)
        lost = Counter(it.source_id for it in self.erased)
        self.scrubber = Scrubber(
            erased=self.erased,
            ids=ids,
            emptied={id_: stored.sources[id_]["name"] for id_ in lost if lost[id_] == self.sizes[id_]},
            heirs=_heirs(corpus, ids),
            unquote=quotes.unquote,
            unname=quotes.unname,
        )
        self.erasure = self._described(workspace, stored, choice)

    def _described(self, workspace: Workspace, stored: StoredUtterances, choice: _Choice) -> Erasure:
        erased, scrubber, sizes = self.erased, self.scrubber, self.sizes
        lost = Counter(it.source_id for it in erased)
        sources = [stored.sources[id_] for id_ in sorted(lost)]
        repeated = {id_ for row in sources for id_ in row["extends"]} - lost.keys() if choice.source is not None else ()
        runs = runs_since(workspace, min(row["imported_at"] for row in sources)) if sources else []
        released = (row["folder"] for row in ReleaseTable(workspace.store.database).rows() if row["run"] in runs)
        return Erasure(
            summary=f"Erased {counted(len(erased), 'utterance')} {choice.words}.",
            utterances=len(erased),
            conversations=len({(it.source_id, it.conversation) for it in erased if it.conversation}),
            labelled=stored.count_with([schema.labels, schema.marks], scrubber.ids),
            notes=stored.count_with([schema.notes], scrubber.ids),
            must_pass=sum(not scrubber.scrubbed("must_pass", row) for row in stored.rows(schema.must_pass)),
            sources=[
                ErasedSource(
                    name=row["name"],
                    utterances=lost[row["id"]],
                    out_of=sizes[row["id"]],
                    undone=row["hidden"],
                    is_server_log=row["format"] == SERVER_LOG,
                )
                for row in sources
            ],
            examples=[it.text for it in erased[:_EXAMPLES]],
            descriptions=[
                row["name"]
                for row in stored.rows(schema.intents)
                if not row["hidden"] and scrubber.scrubbed("intents", row) != row
            ],
            undated=0 if choice.before is None else sum(stored.sizes(undated=True).values()),
            shared_with=[stored.sources[id_]["name"] for id_ in sorted(repeated) if id_ in stored.sources],
            runs=runs,
            releases=list(dict.fromkeys(released)),
            backups=backups(workspace.store.database) if erased else [],
        )


def _heirs(corpus: Corpus, erased: frozenset[int]) -> dict[int, int]:
    members = list(zip(corpus.ids.tolist(), corpus.family_of.tolist(), strict=True))
    first_to_stay = {family: id_ for id_, family in reversed(members) if id_ not in erased}
    return {id_: first_to_stay[family] for id_, family in members if id_ in erased and family in first_to_stay}


def _rewrite_files(workspace: Workspace) -> None:
    try:
        with step("Rewriting the files"):
            compact(workspace.store.database)
    except StorageError as error:
        raise StorageError(
            f"The utterances have left the project, but their text is still in its files. {error} "
            "Then run the same erasure again, which finishes it."
        ) from error
    mark_finished(workspace.store.database)
