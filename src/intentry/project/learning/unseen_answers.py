"""What a run answers to utterances that it was not trained on, and which of those two runs can be compared on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from intentry.core.arrays import Floats
from intentry.core.progress import without_notes
from intentry.core.records import Mark, Record
from intentry.model.detector import Detector
from intentry.model.evaluation.regressions import PairedAnswers, under_names
from intentry.model.evaluation.report import Basis
from intentry.model.naming import Naming
from intentry.project.labelling.sample import also_refused, answered_records
from intentry.project.learning.intent_names import answer_names_today
from intentry.project.learning.runs import Run, Runs
from intentry.project.records import records_even_hidden
from intentry.project.workspace import Workspace
from intentry.store.actions import Row
from intentry.store.releases import ReleaseTable


@dataclass(frozen=True, eq=False)
class ServedRun:
    """A run as it is, or would be, served. It gives every answer under today's names."""

    workspace: Workspace
    run: Run
    detector: Detector

    @cached_property
    def names(self) -> Mapping[str, str]:
        return answer_names_today(self.workspace.state(), self.detector.info, self.run.intent_ids)

    @cached_property
    def intents(self) -> set[str]:
        return set(under_names(self.detector.intents, self.names))

    @cached_property
    def tested(self) -> list[Row]:
        """What its test found, with no text. The model learns from every label, so this cannot be found again."""
        runs, number = Runs(self.workspace), self.run.id
        if kept := ReleaseTable(self.workspace.store.database).answers(number):
            return kept
        return [
            {"run": number, "utterance_id": row.id, "traffic": traffic, "truth": row.truth, "scores": row.scores}
            for traffic in ((False, True) if runs.has_log(number) else ())
            for row in runs.log(number, traffic=traffic).rows
        ]

    @cached_property
    def truths(self) -> Mapping[int | None, tuple[str, ...]]:
        """The labels that it was tested against, by utterance, leaving out the traffic sample."""
        return {it["utterance_id"]: under_names(it["truth"], self.names) for it in self.tested if not it["traffic"]}

    @cached_property
    def records(self) -> Sequence[Record]:
        """Those utterances with today's labels. One that has lost its label, or its whole import, keeps the old one."""
        state, records = self.workspace.state(), []
        for record in at_level_of(self, records_even_hidden(self.workspace, [id_ or 0 for id_ in self.truths])):
            label, truth = state.labels.of(record.id or 0), self.truths[record.id]
            if (label if self.run.basis is Basis.DRAFT else label.by_people).decided:
                if not label.disputed:
                    records.append(also_refused(record, label.among, state.intents))
            elif set(truth).isdisjoint(record.refused):
                records.append(replace(record, intents=truth, mark=None if truth else Mark.OUT_OF_SCOPE))
        return records

    def answers(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        return self._decided(self.detector.probabilities(texts))

    def unseen_answers(self, records: Sequence[Record], *, traffic: bool) -> dict[int | None, tuple[str, ...]]:
        """By id: from its test, or else from its model, unless that was trained on the utterance."""
        scores = {row["utterance_id"]: row["scores"] for row in self.tested if row["traffic"] == traffic}
        ids, intents = [record.id for record in records if record.id in scores], self.detector.intents
        logged = np.array([[scores[id_].get(name, 0) for name in intents] for id_ in ids], np.float32)
        rest = [record for record in records if record.id not in scores]
        fresh = [
            it for it, seen in zip(rest, self.detector.trained_on(it.text for it in rest), strict=True) if not seen
        ]
        answers = self._decided(logged.reshape(-1, len(intents))) + self.answers([record.text for record in fresh])
        return dict(zip(ids + [record.id for record in fresh], answers, strict=True))

    def _decided(self, probabilities: Floats) -> list[tuple[str, ...]]:
        answers = []
        for row, chosen in zip(probabilities, self.detector.decide(probabilities), strict=True):
            columns = sorted(np.flatnonzero(chosen).tolist(), key=lambda column: -row[column])
            answers.append(under_names([self.detector.intents[column] for column in columns], self.names))
        return answers


def evidence_between(old: ServedRun, new: ServedRun) -> list[PairedAnswers]:
    """On the traffic sample, and on the labelled utterances that the old run was tested on.

    Labels that came since are no evidence: if they are wrong, they favour the run that learnt from their like. They
    are used only where the old run's own give nothing to compare.
    """

    def compared(records: Sequence[Record], basis: Basis) -> Iterator[PairedAnswers]:
        before, after = (run.unseen_answers(records, traffic=basis is Basis.TRAFFIC_SAMPLE) for run in (old, new))
        both = [record for record in records if record.id in before and record.id in after]
        evidence = PairedAnswers.of(
            both,
            [before[record.id] for record in both],
            [after[record.id] for record in both],
            shared=old.intents & new.intents,
            new=new.intents - old.intents,
            basis=basis,
            complete=False,
        )
        if evidence.overall.utterances:
            yield evidence

    drawn = at_level_of(new, answered_records(new.workspace))
    labelled = [*compared(old.records, old.run.basis)] or compared(new.records, new.run.basis)
    return [*compared(drawn, Basis.TRAFFIC_SAMPLE), *labelled]


def at_level_of(run: ServedRun, records: Sequence[Record]) -> list[Record]:
    """For a detector of domains, each intent gives way to the domain that it has today."""
    domains = {it.name: it.domain for it in run.workspace.state().intents.values() if it.domain}
    with without_notes():
        return Naming(run.detector.info.level, domains).applied(replace(it, domain=None) for it in records)
