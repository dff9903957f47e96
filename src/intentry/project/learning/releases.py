"""Putting a run in the folder that a server reads, and the record of having done so."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from platformdirs import user_data_path

from intentry.core.errors import ConflictError, InputError, IntentryError, StorageError
from intentry.core.wording import counted
from intentry.model import folder as model_folder
from intentry.model.detector import Detector
from intentry.model.evaluation.regressions import Objection
from intentry.model.folder import ReleaseStamp
from intentry.project.learning.gate import Gate, GateError, changed_names, judge
from intentry.project.learning.runs import Run, Runs
from intentry.project.learning.strictness_kept import ChosenStrictness
from intentry.project.learning.unseen_answers import ServedRun
from intentry.project.workspace import Workspace
from intentry.store.actions import Row
from intentry.store.releases import ReleaseTable


@dataclass(frozen=True, kw_only=True)
class Release:
    """A run that was put in a served folder."""

    id: int
    run: int
    model: str
    """The id that its answers carry."""
    against: int | None
    """The run that was released before."""
    at: float
    author: str
    folder: str
    strictness: float
    intent_strictness: dict[str, float]
    tuned: bool
    """Whether its strictness was chosen in releasing it. Later runs then keep that strictness."""
    note: list[str]
    overruled: list[str]
    """What the gate objected, if it was forced."""
    current: bool
    """Whether its folder holds it now."""


class Releases:
    """A released run is kept for good, with its model and its answers. No `run` means the latest."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._table = ReleaseTable(workspace.store.database)

    def check(
        self, folder: str | PathLike[str], *, run: int | None = None, strictness: float | str | None = None
    ) -> Gate:
        """What the gate says of releasing a run in this folder. Nothing is changed."""
        return _plan(self._workspace, _place(folder), run, strictness, None)[0]

    def folders(self) -> Sequence[str]:
        """Those that hold a release of this project, the latest first; or else a place for the first."""
        path, name = self._workspace.store.location.path, f"{self._workspace.name}-model"
        first = _place(path.with_name(name) if path else user_data_path("intentry") / "releases" / name)
        return [release.folder for release in self.list() if release.current] or [str(first)]

    def list(self) -> Sequence[Release]:
        """Newest first."""
        rows = self._table.rows()
        stamps = {folder: _stamp_in(Path(folder)) for folder in {row["folder"] for row in rows}}
        found = [(row.pop("placed"), _release(row, stamps[row["folder"]])) for row in rows]
        return [release for placed, release in found if placed or release.current]


def release(
    workspace: Workspace,
    folder: str | PathLike[str],
    *,
    run: int | None = None,
    force: bool = False,
    strictness: float | str | None = None,
    intent: str | None = None,
    bundle_encoder: bool = False,
) -> Release:
    """Put a run (the latest by default) in the folder that a server reads, in one step.

    It raises `GateError` if the gate objects, unless `force` overrules that, on record. Going back to an earlier run
    is never gated, nor is releasing the same run at another `strictness`, which with `intent` is that intent's own.
    A folder that has once been given the encoder keeps getting it.
    """
    if intent is not None and strictness is None:
        raise InputError(f"Say which strictness {intent} should have.", options=["strictness"])
    workspace.store.database.check_writable()
    place = _place(folder)
    before = _stamp_in(place)
    gate, new, held = _plan(workspace, place, run, strictness, intent)
    if gate.objections and not force:
        raise GateError(gate)
    detector, bundled = new.detector, model_folder.is_bundled(place)
    if held and held.run == gate.run and (bundled or not bundle_encoder) and _holds(place, detector):
        return held
    row = {
        "run": gate.run,
        "model": detector.id,
        "against": gate.against,
        "at": (at := time.time()),
        "author": workspace.actor.author,
        "folder": str(place),
        "strictness": detector.strictness,
        "intent_strictness": dict(detector.intent_strictness),
        "tuned": strictness is not None,
        "note": gate.note,
        "overruled": [objection.summary for objection in gate.objections],
    }
    files, project = Runs(workspace).files(gate.run), workspace.id
    with ReleaseTable(workspace.store.database).adding(row, new.tested, replacing=held.id if held else None) as number:
        if _stamp_in(place) != before:
            raise ConflictError(f"Someone has released another run in {folder} meanwhile. Try again.")
        stamp = model_folder.release(
            place,
            files,
            number=number,
            run=gate.run,
            project=project,
            at=at,
            strictness=detector.strictness,
            intent_strictness=detector.intent_strictness,
            bundle=detector.batch_encoder.encoder if bundle_encoder or bundled else None,
        )
    return _release(row | {"id": number}, stamp)


def _plan(
    workspace: Workspace, folder: Path, number: int | None, strictness: float | str | None, intent: str | None
) -> tuple[Gate, ServedRun, Release | None]:
    """The gate's word, the run as it would be served, and the release that the folder holds."""
    model_folder.check_target(folder, releasing=True)
    runs, stamp = Runs(workspace), _stamp_in(folder)
    releases = sorted(Releases(workspace).list(), key=lambda it: it.folder != str(folder))
    held = next((it for it in releases if _is_stamped(it.id, it.at, stamp)), None)
    releases = [held, *releases] if held else releases
    new = _as_served(workspace, runs.get(number), releases)
    if strictness is not None:
        new = replace(new, detector=new.detector.with_strictness(strictness, intent))
    # An empty folder is no way round the gate, and a model that `train` put there is worth a way back.
    against = releases[0].run if releases else runs.saved_in(folder, but=new.run.id)
    old, objections = None, []
    if stamp and not held:
        objections.append(Objection("The folder holds a release of another project, or of a copy of this one."))
    going_back = against is not None and new.run.id <= against
    try:
        old = _as_served(workspace, runs.get(against), releases) if against else None
    except IntentryError as error:
        objections += [] if going_back else [Objection(f"It cannot be compared with run {against}. {error}")]
    if going_back:
        step = f"Run {against} again" if new.run.id == against else f"Back from run {against} to run {new.run.id}"
        note = [f"{step}, which is not gated.", *(changed_names(old, new) if old else ())]
    else:
        note, found = judge(old, new)
        objections += found
    if against is None:
        note.insert(0, f"This is the first release, with {counted(len(new.intents), new.run.level)}.")
    return Gate(run=new.run.id, against=against, note=note, objections=objections), new, held


def _as_served(workspace: Workspace, run: Run, releases: Sequence[Release]) -> ServedRun:
    """At the strictness of its first mention in `releases` or, failing that, the one that was last chosen."""
    detector = Runs(workspace).required_detector(run.id)
    if earlier := next((release for release in releases if release.run == run.id), None):
        detector = replace(detector, strictness=earlier.strictness, intent_strictness=earlier.intent_strictness)
    elif chosen := ChosenStrictness.in_release(workspace, since=run.at):
        detector = chosen.given_to(detector, workspace.state(), run.intent_ids)
    return ServedRun(workspace, run, detector)


def _place(folder: str | PathLike[str]) -> Path:
    return Path(folder).expanduser().resolve()


def _stamp_in(folder: Path) -> ReleaseStamp | None:
    """A damaged folder has none, and may be released over."""
    with suppress(StorageError, OSError):
        return model_folder.release_in(folder)
    return None


def _is_stamped(number: int, at: float, stamp: ReleaseStamp | None) -> bool:
    """Copies of a project count their releases alike, so the number alone would not tell."""
    return stamp is not None and (stamp.number, stamp.at) == (number, at)


def _release(row: Row, stamp: ReleaseStamp | None) -> Release:
    return Release(**row, current=_is_stamped(row["id"], row["at"], stamp))


def _holds(folder: Path, detector: Detector) -> bool:
    """Whether it is there already, whole and as strict."""
    with suppress(IntentryError):
        found = Detector.load(folder)
        return (found.strictness, found.intent_strictness) == (detector.strictness, detector.intent_strictness)
    return False
