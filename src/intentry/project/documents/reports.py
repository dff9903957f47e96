"""Documents about a project: its summary, two sources compared, a workbook, and sheets for labellers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from pathlib import Path

import numpy as np

from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError, UnavailableError
from intentry.core.files import replacing
from intentry.core.progress import note, step
from intentry.core.records import Record
from intentry.formats.tables.sheet import write_sheet
from intentry.model.evaluation.report import Basis
from intentry.model.strictness import strictness_words
from intentry.project.documents.guide import guide
from intentry.project.documents.masker import Masker
from intentry.project.documents.source_comparison import compare_sources
from intentry.project.exploring.clusters import Clusters
from intentry.project.labelling.intents import counted_intents
from intentry.project.learning.runs import Runs
from intentry.project.records import records_of
from intentry.project.requests import requests_of
from intentry.project.stats import stats
from intentry.project.trends.trends import Trends
from intentry.project.workspace import Workspace
from intentry.report.comparison import Comparison, comparison_html
from intentry.report.summary import ClusterSummary, IntentSummary, LastTest, SourceSummary, Summary, summary_html
from intentry.report.trends import Trend
from intentry.report.workbook import write_workbook

SHEET_SIZE = 200

_CLUSTERS_IN_SUMMARY = 15
_WEAKEST_INTENTS = 8
_NOTHING_BUT_MARKS = re.compile(r"(?>\[[^\[\]]*\]|\W)*")


@dataclass(frozen=True)
class Document:
    name: str
    title: str
    description: str
    file_name: str


_DOCUMENTS = (
    Document("guide", "Annotation guide", "For labellers: one web page, which also prints well.", "guide.html"),
    Document("guide-word", "Annotation guide in Word", "The same guide, to edit before sending.", "guide.docx"),
    Document("guide-markdown", "Annotation guide in Markdown", "The same guide, for a wiki.", "guide.md"),
    Document("sheet", "Labeller's sheet", "Unlabelled families with a drop-down. Import it back.", "sheet.xlsx"),
    Document("summary", "Summary", "What customers ask about, what changed, and progress.", "summary.html"),
    Document("workbook", "Workbook", "Intents, utterances, clusters and the last test.", "workbook.xlsx"),
    Document("comparison", "The last two sources", "Intent shares, rejections and new clusters.", "comparison.html"),
)


class Reports:
    """Every document hides personal data unless `mask` is False."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def available(self) -> list[Document]:
        """The documents that `write` knows."""
        return list(_DOCUMENTS)

    def write(self, name: str, path: str | Path) -> None:
        """Write a document with its default settings. The path must end as its `file_name` does."""
        if name not in [document.name for document in _DOCUMENTS]:
            raise NotFoundError(f"There is no document {name!r}. Choose {', '.join(it.name for it in _DOCUMENTS)}.")
        writers: dict[str, Callable[[str | Path], object]] = {
            "guide": lambda path: guide(self._workspace, path),
            "sheet": self.sheet,
            "summary": self.summary,
            "workbook": self.workbook,
            "comparison": lambda path: self.compare(path=path),
        }
        writers[name.partition("-")[0]](path)

    def summary(self, path: str | Path | None = None, *, by: str | None = None, mask: bool = True) -> Summary:
        """The trend `by` day, week or month, and statistics. With a `path`, also written as a web page with charts."""
        _check_suffix(path, ".html")
        workspace = self._workspace
        corpus, state, counts = workspace.corpus(), workspace.state(), stats(workspace)
        labelled = np.zeros(len(corpus), bool)
        for label, ids in state.labels.by_label.items():
            labelled[corpus.rows_present(ids)] = bool(label.by_people.intents)
        decided = counts.labelled + counts.drafted + counts.out_of_scope + counts.ignored
        summary = Summary(
            project=workspace.name,
            date=date.today(),
            revision=state.revision or 0,
            trend=self._trend(by, mask),
            utterances=counts.utterances,
            families=counts.families,
            traffic=counts.traffic,
            basis=counts.basis,
            drafted=counts.drafted,
            stages={
                "Imported": counts.reduction.original,
                "Different as typed": counts.reduction.as_typed,
                "After normalisation": counts.reduction.after_normalisation,
                "After entities": counts.reduction.after_entities,
                "After features": counts.reduction.after_features,
            },
            progress={
                "With an intent": counts.labelled,
                **({"With a drafted intent": counts.drafted} if counts.drafted else {}),
                "Out of scope": counts.out_of_scope,
                "Ignored": counts.ignored,
                **({"Left out as no request": counts.left_out} if counts.left_out else {}),
                "Still to decide": counts.utterances - decided - counts.left_out,
            },
            sources=tuple(
                SourceSummary(it.name, it.kind, it.utterances, int(labelled[corpus.source_ids == it.id].sum()))
                for it in counts.sources
            ),
            intents=tuple(self._intents()),
            clusters=tuple(self._clusters(Masker(mask, corpus), _CLUSTERS_IN_SUMMARY)),
            last_test=self._last_test(),
        )
        _write_page(path, summary_html(summary))
        return summary

    def compare(
        self,
        first: int | str | None = None,
        second: int | str | None = None,
        path: str | Path | None = None,
        *,
        mask: bool = True,
    ) -> Comparison:
        """Two sources, by name or id, or by default the last two. With a `path`, also written as a web page."""
        _check_suffix(path, ".html")
        comparison = compare_sources(self._workspace, first, second, Masker(mask, self._workspace.corpus()))
        _write_page(path, comparison_html(comparison))
        return comparison

    def workbook(self, path: str | Path, *, mask: bool = True) -> None:
        """Write an Excel workbook with sheets for the intents, the utterances, the clusters and the last test."""
        _check_suffix(path, ".xlsx")
        workspace, hide, runs = self._workspace, Masker(mask, self._workspace.corpus()), Runs(self._workspace)
        corpus, sources = workspace.corpus(), workspace.state().sources
        cluster_of = Clusters(workspace).by_utterance()
        utterances = []
        with step("Masking" if mask else "Reading", len(corpus)) as advance:
            records = records_of(workspace, corpus.ids.tolist())
            for record, source in zip(records, corpus.source_ids.tolist(), strict=True):
                cluster, columns = cluster_of.get(record.id or 0), {"source": sources[source].name}
                utterances.append(replace(record, text=hide(record.text), cluster=cluster, columns=columns))
                advance(1)
        test = run.leading if (run := runs.latest()) else None
        log = runs.log(traffic=test.basis is Basis.TRAFFIC_SAMPLE).rows if test else []
        write_workbook(
            Path(path),
            basis=requests_of(workspace, corpus).traffic.basis,
            intents=self._intents(),
            utterances=utterances,
            clusters=self._clusters(hide, None),
            test=test and replace(test, log=[replace(row, text=hide(row.text)) for row in log]),
        )

    def sheet(self, path: str | Path, *, size: int = SHEET_SIZE, skip: int = 0, mask: bool = True) -> int:
        """Write the largest unlabelled families into a sheet with a drop-down of intents, and return how many.

        `skip` passes over so many first, to give a second labeller the next ones.
        """
        _check_suffix(path, ".xlsx")
        if size < 1 or skip < 0:
            raise InputError("A sheet needs a size of 1 or more, and cannot skip fewer than 0 families.")
        intents = [intent.info() for intent in counted_intents(self._workspace)]
        if not intents:
            raise TooFewExamplesError("The project has no intents for a labeller to choose from. Make some first.")
        most = len(corpus := self._workspace.corpus())
        records = list(islice(self._unlabelled(Masker(mask, corpus)), min(skip, most), min(skip + size, most)))
        if not records:
            raise TooFewExamplesError(
                f"No unlabelled family is left{f' after the first {skip:,}' if skip else ''}. Import more utterances."
            )
        write_sheet(Path(path), records, intents, project_id=self._workspace.id, title=self._workspace.name)
        return len(records)

    def _unlabelled(self, hide: Masker) -> Iterator[Record]:
        """One utterance of each family that nobody has decided, largest first and equals in a fixed random order."""
        corpus, labels = self._workspace.corpus(), self._workspace.state().labels
        touched = corpus.per_family(labels.decided(corpus) | corpus.mask(labels.disputed()))
        requests = requests_of(self._workspace, corpus)
        families, shown = np.random.default_rng(0).permutation(corpus.family_count), corpus.shown_among(requests.rows)
        families = families[(touched[families] == 0) & (requests.sizes[families] > 0)]
        for family in families[np.argsort(-requests.sizes[families], kind="stable")].tolist():
            members = corpus.members(family)
            rows = [shown[family], *members[requests.rows[members]][:10]]
            row = min(rows, key=lambda row: hide(corpus.texts[row]) != corpus.texts[row])
            if not _NOTHING_BUT_MARKS.fullmatch(text := hide(corpus.texts[row])):
                yield Record(text, id=int(corpus.ids[row]))

    def _trend(self, by: str | None, mask: bool) -> Trend:
        trends = Trends(self._workspace)
        try:
            return trends.by(by, mask=mask)
        except UnavailableError as error:
            note(f"The summary leaves out what is new. {error}")
            return trends.by(by, new=False, mask=mask)

    def _intents(self) -> Iterator[IntentSummary]:
        for it in sorted(counted_intents(self._workspace), key=lambda intent: (-intent.share, -intent.utterances)):
            yield IntentSummary(it.name, it.domain, it.description, it.includes, it.excludes, it.utterances, it.share)

    def _clusters(self, hide: Masker, limit: int | None) -> Iterator[ClusterSummary]:
        clusters, corpus = Clusters(self._workspace), self._workspace.corpus()
        if not clusters.exist():
            return
        of_families, intents = clusters.of_families(corpus), self._workspace.state().intents
        for it in clusters.list(limit=limit).clusters:
            name = hide.name(it.name, [corpus.texts[row] for row in corpus.representatives[of_families == it.id]])
            intent = intents[it.intent].name if it.intent and it.intent in intents else None
            yield ClusterSummary(it.id, name, it.utterances, it.families, it.labelled, intent, hide(it.example))

    def _last_test(self) -> LastTest | None:
        run = Runs(self._workspace).latest()
        if not run or not (test := run.leading):
            return None
        routing = test.routing
        outcomes = {"Routed rightly": routing.right, "Misrouted": routing.misrouted, "Rejected": routing.rejected}
        if routing.unverified:
            outcomes["Unverified"] = routing.unverified
        tested = [score for score in test.intents if score.support]
        weakest = {score.intent: score.f1 for score in sorted(tested, key=lambda score: score.f1)[:_WEAKEST_INTENTS]}
        return LastTest(f"{test.caption} The strictness was {strictness_words(run.strictness)}.", outcomes, weakest)


def _check_suffix(path: str | Path | None, suffix: str) -> None:
    if path is not None and Path(path).suffix.lower() != suffix:
        raise InputError(f"This document cannot be written as {Path(path).name}. End the name in {suffix}.")


def _write_page(path: str | Path | None, page: str) -> None:
    if path is not None:
        with replacing(Path(path)) as draft:
            draft.write_text(page, encoding="utf-8")
