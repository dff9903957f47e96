"""A project's training runs: their reports, their test logs, and the latest one's detector."""

import secrets
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from intentry.core.errors import NotFoundError
from intentry.core.files import replacing
from intentry.core.records import name_key
from intentry.model.detector import Detector
from intentry.model.evaluation.comparison import AnswerComparison, Verdict
from intentry.model.evaluation.report import Basis, LogRow, Report, Routing
from intentry.model.prediction import Explanation
from intentry.model.suggestions import Mistake
from intentry.project.learning.suggestions import open_mistakes
from intentry.project.memory import remembered
from intentry.project.workspace import Workspace

_RUNS_KEPT = 30
_LOGS_KEPT = 5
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
    at: float
    method: str
    level: str
    examples: int
    unlabelled: int
    intents: int
    headline: Headline | None
    """None while there are too few examples to test on any."""
    basis: Basis
    """Whether `report` is of held-out rows or of a cross-validation."""
    report: Report | None
    traffic: Report | None
    """The shipped detector on the traffic sample."""
    change: AnswerComparison | None
    """Against the run before, on the rows of `report` that both were tested on."""
    traffic_change: AnswerComparison | None
    intent_ids: dict[str, int]
    """The permanent id of each intent that the reports name. Domains have none."""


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
    """Against the run before."""


@dataclass(frozen=True)
class LogPage:
    total: int
    rows: list[LogRow]


@dataclass(frozen=True)
class _Entry:
    summary: RunSummary
    report: int
    log: int
    model: int
    """A random number that names its folder in the cache."""


class Runs:
    """The last 30 runs are kept, and the test logs of the last 5."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._results, self.memory = workspace, workspace.store.results, workspace.memory

    def latest(self) -> Run | None:
        entries = self._entries()
        return self.get(entries[0].summary.id) if entries else None

    def get(self, run_id: int) -> Run:
        stored = self._payload(self._entry(run_id).report, run_id)
        for key, basis in (("report", stored["basis"]), ("traffic", Basis.TRAFFIC_SAMPLE)):
            stored[key] = stored[key] and {"basis": basis} | stored[key]  # 0.1.0 kept it beside the reports
        return _RUN.validate_python(stored)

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
        """A run's test log (by default the latest's), worst first. `intent` keeps the rows that have it or got it."""
        logs = self._logs(self._entry(run_id))
        rows = [
            row
            for row in logs["traffic" if traffic else "labelled"]
            if (intent is None or name_key(intent) in map(name_key, row.truth + row.intents))
            and (only is None or (row.is_error if only == "errors" else row.unverified))
        ]
        return LogPage(len(rows), rows[offset:][:limit])

    def has_log(self, run_id: int) -> bool:
        return self._entry(run_id).log in self._results.ids(_LOG)

    def mistakes(self, limit: int | None = None) -> list[Mistake]:
        """Labels that the last training doubted and nobody has changed since, most doubtful first."""
        return open_mistakes(self._workspace)[:limit]

    def detector(self) -> Detector | None:
        """The latest run's, or None if there is no run or its model is not in this machine's cache."""
        folder = self._latest_model()
        return self._load(folder) if folder else None

    def explain(self, text: str) -> Explanation:
        """The latest detector's answer for a sentence, with the words and entities that drove it."""
        if (detector := self.detector()) is None:
            raise self._no_model()
        return detector.explain(text)

    def download(self, path: str | Path) -> Path:
        """Write the latest run's model folder into a zip."""
        if (folder := self._latest_model()) is None:
            raise self._no_model()
        with replacing(Path(path)) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, f"model/{file.name}")
        return Path(path)

    def add(self, run: Run, detector: Detector) -> Run:
        """Keep a finished run under the next number, which the returned copy has. It shows only once it is whole."""
        earlier, model = self._entries(), secrets.randbits(48)
        detector.save(self._model_folder(model))
        logs = {"labelled": run.report.log if run.report else [], "traffic": run.traffic.log if run.traffic else []}
        run = replace(
            run,
            id=earlier[0].summary.id + 1 if earlier else 1,
            report=run.report and replace(run.report, log=[]),
            traffic=run.traffic and replace(run.traffic, log=[]),
        )
        # One more of each is kept than promised, for a training that was stopped between these writes.
        entry = _Entry(
            _summary(run),
            report=self._results.publish(_REPORT, to_jsonable_python(run), keep=_RUNS_KEPT + 1),
            log=self._results.publish(_LOG, to_jsonable_python(logs), keep=_LOGS_KEPT + 1),
            model=model,
        )
        self._results.publish(_ENTRY, to_jsonable_python(entry), keep=_RUNS_KEPT)
        for replaced in earlier:
            shutil.rmtree(self._model_folder(replaced.model), ignore_errors=True)
        return run

    def list(self) -> Sequence[RunSummary]:
        """Newest first."""
        return [entry.summary for entry in self._entries()]

    def _entries(self) -> Sequence[_Entry]:
        return self._read_entries(self._results.ids(_ENTRY))

    @remembered
    def _read_entries(self, ids: Sequence[int]) -> Sequence[_Entry]:
        return _ENTRIES.validate_python(result.payload for result in map(self._results.get, ids) if result)

    @remembered
    def _logs(self, entry: _Entry) -> Mapping[str, Sequence[LogRow]]:
        return _LOGS.validate_python(self._payload(entry.log, entry.summary.id))

    @remembered
    def _load(self, folder: Path) -> Detector:
        return Detector.load(folder)

    def _entry(self, run_id: int | None) -> _Entry:
        for entry in self._entries():
            if run_id in (None, entry.summary.id):
                return entry
        if run_id is None:
            raise NotFoundError("This project has not been trained yet. Train it first.")
        raise NotFoundError(f"There is no run {run_id}. A project keeps its last {_RUNS_KEPT} runs.")

    def _payload(self, result_id: int, run_id: int) -> Any:
        if (result := self._results.get(result_id)) is None:
            raise NotFoundError(f"Run {run_id} is too old for that: only the last {_LOGS_KEPT} keep their test logs.")
        return result.payload

    def _model_folder(self, model: int) -> Path:
        return self._workspace.own_cache / "models" / f"{model:012x}"

    def _latest_model(self) -> Path | None:
        entries = self._entries()
        return folder if entries and (folder := self._model_folder(entries[0].model)).is_dir() else None

    def _no_model(self) -> NotFoundError:
        self._entry(None)
        return NotFoundError("The last run's model is not in this machine's cache. Train again.")


def _summary(run: Run) -> RunSummary:
    change = run.traffic_change if run.traffic else run.change
    return RunSummary(
        id=run.id,
        at=run.at,
        method=run.method,
        level=run.level,
        examples=run.examples,
        headline=run.headline,
        figures=run.report.figures() if run.report else {},
        verdict=change.verdict if change else None,
    )


_RUN, _ENTRIES, _LOGS = TypeAdapter(Run), TypeAdapter(list[_Entry]), TypeAdapter(dict[str, list[LogRow]])
