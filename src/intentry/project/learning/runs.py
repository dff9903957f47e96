"""A project's training runs: their reports, their test logs, and their models."""

import builtins
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from intentry.core.errors import NotFoundError, StorageError
from intentry.core.files import cache_beside
from intentry.core.records import name_key
from intentry.formats.output import write_zip
from intentry.model.detector import Detector
from intentry.model.evaluation.comparison import AnswerComparison, Verdict
from intentry.model.evaluation.log_shares import LogShares
from intentry.model.evaluation.report import Basis, LogRow, Report, Routing
from intentry.model.folder import files_in, parts_in
from intentry.model.prediction import Explanation
from intentry.model.strictness import LEVELS
from intentry.model.suggestions import Mistake
from intentry.project.learning.suggestions import open_mistakes
from intentry.project.memory import remembered
from intentry.project.workspace import Workspace
from intentry.store.models import ModelTable
from intentry.store.releases import ReleaseTable

_RUNS_KEPT = 30
_LOGS_KEPT = _MODELS_KEPT = 5
# A run is three results, so that listing the runs reads no report and showing one reads no log.
_ENTRY, _REPORT, _LOG = "run", "run report", "run log"


@dataclass(frozen=True)
class Headline:
    """The one score to quote, and what it rests on."""

    basis: Basis
    utterances: int
    routing: Routing
    explanation: str


@dataclass(frozen=True, kw_only=True)
class Run:
    """One training. Its reports come without their logs, which `Runs.log` gives page by page."""

    id: int
    """Counted from 1."""
    model: str | None = None
    """The id that its model's answers carry. 0.1.0 did not record it."""
    at: float
    method: str
    level: str
    strictness: float
    intent_strictness: dict[str, float] = field(default_factory=dict)
    examples: int
    unlabelled: int
    drafted: int = 0
    """How many of the utterances that it learnt from had only a drafted label."""
    intents: int
    headline: Headline | None
    """None while there are too few examples to test on any, or only drafted ones."""
    basis: Basis
    """Whether `report` is of held-out rows, of a cross-validation or of drafted labels."""
    report: Report | None
    traffic: Report | None
    """On the traffic sample."""
    change: AnswerComparison | None
    """Against the run before, on the rows of `report` that both were tested on."""
    traffic_change: AnswerComparison | None
    intent_ids: dict[str, int]
    """The permanent id of each intent that the reports name. Domains have none."""
    learnt: tuple[str, ...] = ()
    """What its model can answer. 0.1.0 did not record it."""
    log_shares: LogShares | None = None
    """How much of the unlabelled log each intent takes, if there was one."""

    @property
    def leading(self) -> Report | None:
        """The report that the headline is of."""
        if self.headline is None:
            return None
        return self.traffic if self.headline.basis is Basis.TRAFFIC_SAMPLE else self.report


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    id: int
    at: float
    method: str
    level: str
    examples: int
    headline: Headline | None
    figures: dict[str, float | None]
    verdict: Verdict | None
    """Against the run before, on the intents that both have."""
    new_intents: int = 0
    basis: Basis | None = None
    """That of the headline, the figures and the verdict. 0.1.0 mixed them, and recorded neither this nor the next."""
    strictness: float | None = None
    model: str | None = None


@dataclass(frozen=True)
class LogPage:
    total: int
    rows: list[LogRow]


@dataclass(frozen=True)
class _Entry:
    summary: RunSummary
    report: int
    log: int
    model: int | None = None
    """0.1.0 kept the model in the cache, in a folder named by this number."""


class Runs:
    """The last 30 runs are kept, and the models and test logs of the last 5. A released run and its model are kept
    for good. No `run_id` means the latest."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._results, self.memory = workspace, workspace.store.results, workspace.memory
        self._models = ModelTable(workspace.store.database)

    def latest(self) -> Run | None:
        entries = self._entries()
        return self.get(entries[0].summary.id) if entries else None

    def get(self, run_id: int | None = None) -> Run:
        entry = self._entry(run_id)
        return _RUN.validate_python(_completed(self._payload(entry.report, entry.summary.id)))

    def log(
        self,
        run_id: int | None = None,
        *,
        traffic: bool = False,
        intent: str | None = None,
        only: Literal["errors", "unverified"] | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> LogPage:
        """A run's test log, worst first. `intent` keeps the rows that have it or got it."""
        logs = self._logs(self._entry(run_id), self._workspace.store.database.last_erasure())
        rows = [
            row
            for row in logs["traffic" if traffic else "labelled"]
            if (intent is None or name_key(intent) in map(name_key, row.truth + row.intents))
            and (only is None or (row.is_error if only == "errors" else row.unverified))
        ]
        return LogPage(len(rows), rows[offset:][:limit])

    def has_log(self, run_id: int) -> bool:
        return self._entry(run_id).log in self._results.ids(_LOG)

    def mistakes(self, limit: int | None = None) -> builtins.list[Mistake]:
        """Labels that the last training doubted and nobody has changed since, most doubtful first."""
        return open_mistakes(self._workspace)[:limit]

    def detector(self, run_id: int | None = None) -> Detector | None:
        """None if there is no run, or its model is no longer kept."""
        return self._load(self._entry(run_id)) if self._entries() else None

    def explain(self, text: str, run_id: int | None = None) -> Explanation:
        """A run's answer for a sentence, with the words and entities that drove it."""
        return self.required_detector(run_id).explain(text)

    def download(self, path: str | Path, run_id: int | None = None) -> Path:
        """Write a run's model folder into a zip."""
        write_zip(Path(path), {f"model/{name}": content for name, content in sorted(self.files(run_id).items())})
        return Path(path)

    def required_detector(self, run_id: int | None) -> Detector:
        if (detector := self._load(entry := self._entry(run_id))) is None:
            raise _no_model(entry)
        return detector

    def files(self, run_id: int | None) -> dict[str, bytes]:
        if not (files := self._model_files(entry := self._entry(run_id))):
            raise _no_model(entry)
        return files

    def saved_in(self, folder: Path, *, but: int) -> int | None:
        # Arrays are named after their content, so the name tells whose model a folder holds.
        runs = [run for arrays in parts_in(folder)[:1] for run in self._models.runs_with(arrays)]
        return runs[0] if runs and but not in runs else None

    def add(self, run: Run, detector: Detector) -> Run:
        """Keep a finished run under the next number, which the returned copy has. It shows only once it is whole."""
        with TemporaryDirectory() as folder:
            detector.save(folder)
            files = files_in(Path(folder))
        if (earlier := self._entries()) and earlier[0].model:
            self._model_files(earlier[0])  # moves 0.1.0's last model out of the cache, as a way back
        logs = {"labelled": run.report.log if run.report else [], "traffic": run.traffic.log if run.traffic else []}
        run = replace(
            run,
            id=earlier[0].summary.id + 1 if earlier else 1,
            report=run.report and replace(run.report, log=[]),
            traffic=run.traffic and replace(run.traffic, log=[]),
        )
        self._models.write(run.id, files, keep=_MODELS_KEPT)
        released = ReleaseTable(self._workspace.store.database).runs()
        spared = {id_: it.report for id_, it in self._by_result().items() if it.summary.id in released}
        # One more of each is kept than promised, for a training that was stopped between these writes.
        entry = _Entry(
            _summary(run),
            report=self._results.publish(_REPORT, to_jsonable_python(run), keep=_RUNS_KEPT + 1, spare=spared.values()),
            log=self._results.publish(_LOG, to_jsonable_python(logs), keep=_LOGS_KEPT + 1),
        )
        self._results.publish(_ENTRY, to_jsonable_python(entry), keep=_RUNS_KEPT, spare=spared)
        return run

    def list(self) -> Sequence[RunSummary]:
        """Newest first."""
        return [entry.summary for entry in self._entries()]

    def _entries(self) -> Sequence[_Entry]:
        return [*self._by_result().values()]

    def _by_result(self) -> Mapping[int, _Entry]:
        return self._read_entries(self._results.ids(_ENTRY))

    @remembered
    def _read_entries(self, ids: Sequence[int]) -> Mapping[int, _Entry]:
        return _ENTRIES.validate_python({result.id: result.payload for result in map(self._results.get, ids) if result})

    @remembered
    def _logs(self, entry: _Entry, _erasure: int) -> Mapping[str, Sequence[LogRow]]:
        return _LOGS.validate_python(self._payload(entry.log, entry.summary.id))

    @remembered
    def _load(self, entry: _Entry) -> Detector | None:
        if not (files := self._model_files(entry)):
            return None
        with TemporaryDirectory() as folder:
            for name, content in files.items():
                (Path(folder) / Path(name).name).write_bytes(content)
            return Detector.load(folder)

    def _model_files(self, entry: _Entry) -> dict[str, bytes]:
        """A model that 0.1.0 left in the cache moves into the project when it is first needed."""
        if (files := self._models.read(entry.summary.id)) or entry.model is None:
            return files
        workspace, name = self._workspace, f"models/{entry.model:012x}"
        files = files_in(workspace.own_cache / name)
        if not files and (path := workspace.store.location.path):  # a read-only project has its cache elsewhere
            files = files_in(cache_beside(path) / workspace.id / name)
        if files:
            with suppress(StorageError):
                self._models.write(entry.summary.id, files, keep=_MODELS_KEPT)
        return files

    def _entry(self, run_id: int | None) -> _Entry:
        for entry in self._entries():
            if run_id in (None, entry.summary.id):
                return entry
        if run_id is None:
            raise NotFoundError("This project has not been trained yet. Train it first.")
        raise NotFoundError(
            f"There is no run {run_id}. A project keeps its last {_RUNS_KEPT} runs, and the released ones."
        )

    def _payload(self, result_id: int, run_id: int) -> Any:
        if (result := self._results.get(result_id)) is None:
            raise NotFoundError(f"Run {run_id} is too old for that: only the last {_LOGS_KEPT} keep their test logs.")
        return result.payload


def _no_model(entry: _Entry) -> NotFoundError:
    why = (
        "it was only in the cache"
        if entry.model
        else f"a project keeps those of its last {_MODELS_KEPT} runs, and of released ones"
    )
    return NotFoundError(f"Run {entry.summary.id} no longer has its model: {why}. Train again.")


def _completed(run: dict[str, Any]) -> dict[str, Any]:
    """A stored run, with what 0.1.0 kept elsewhere or left implied."""
    strictness = LEVELS["normal"]
    for key, basis in (("report", Basis(run["basis"])), ("traffic", Basis.TRAFFIC_SAMPLE)):
        if report := run[key]:
            leads = run["headline"] and run["headline"]["basis"] == basis
            caption = run["headline"]["explanation"] if leads else basis.caption(report["utterances"], None)
            run[key] = {"basis": basis, "caption": caption} | report
            strictness = next(level["strictness"] for level in report["trade_off"] if level["current"])
    return {"strictness": strictness} | run


def _summary(run: Run) -> RunSummary:
    leading = run.leading
    change = run.change if leading is run.report else run.traffic_change
    return RunSummary(
        id=run.id,
        at=run.at,
        method=run.method,
        level=run.level,
        examples=run.examples,
        headline=run.headline,
        figures=leading.figures() if leading else {},
        verdict=change.verdict if change and leading else None,
        new_intents=len(change.new.intents) if change and change.new else 0,
        basis=leading.basis if leading else run.basis if run.report else None,
        strictness=run.strictness,
        model=run.model,
    )


_RUN, _ENTRIES, _LOGS = TypeAdapter(Run), TypeAdapter(dict[int, _Entry]), TypeAdapter(dict[str, list[LogRow]])
