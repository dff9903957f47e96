"""The strictness that someone chose last, which the next model keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from intentry.model.detector import Detector
from intentry.model.folder import strictness_in
from intentry.model.strictness import LEVELS
from intentry.project.learning.intent_names import names_today
from intentry.project.learning.runs import Runs
from intentry.project.state import State
from intentry.project.workspace import Workspace
from intentry.store.releases import ReleaseTable


@dataclass(frozen=True)
class ChosenStrictness:
    level: float = LEVELS["normal"]
    own: Mapping[str, float] = field(default_factory=dict)
    """Of the intents that have their own, by the names in `intent_ids`."""
    intent_ids: Mapping[str, int] = field(default_factory=dict)
    at: float = 0

    @classmethod
    def latest(cls, workspace: Workspace, output: Path | None) -> Self:
        """In the last run, in a release since, or in the model that is about to be trained over."""
        run = Runs(workspace).latest()
        chosen = cls(run.strictness, run.intent_strictness, run.intent_ids, run.at) if run else cls()
        chosen = cls.in_release(workspace, since=chosen.at) or chosen
        saved = strictness_in(output, saved_since=chosen.at) if output else None
        return cls(*saved, run.intent_ids if run else {}) if saved else chosen

    @classmethod
    def in_release(cls, workspace: Workspace, *, since: float) -> Self | None:
        for row in ReleaseTable(workspace.store.database).rows():
            if row["tuned"] and row["placed"] and row["at"] > since:
                ids = Runs(workspace).get(row["run"]).intent_ids
                return cls(row["strictness"], row["intent_strictness"], ids, row["at"])
        return None

    def given_to(self, detector: Detector, state: State, intent_ids: Mapping[str, int]) -> Detector:
        """An intent's own level follows it through renames. Of merged intents' levels, the strictest stays."""
        then, now = names_today(state, self.intent_ids), names_today(state, intent_ids)
        levels = {then.get(name, name): level for name, level in sorted(self.own.items(), key=lambda item: item[1])}
        own = {name: levels[today] for name in detector.intents if (today := now.get(name, name)) in levels}
        return replace(detector, strictness=self.level, intent_strictness=own)
