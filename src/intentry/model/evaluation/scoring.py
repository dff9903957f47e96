"""From answers and labels to a report. Nothing here depends on the method, or on there being a detector at all."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from intentry.core.arrays import Bools, Floats
from intentry.core.records import Mark, Record
from intentry.detect.metrics import Counts, Ratios, calibration_error, slu_scores, unverified_answers
from intentry.detect.uncertainty import share_interval
from intentry.model.evaluation.answers import NO_INTENT, Answers, membership
from intentry.model.evaluation.confusions import confused_pairs
from intentry.model.evaluation.report import Basis, IntentScore, LogRow, Report, Routing, RoutingResult, TradeOff
from intentry.model.examples import numbered
from intentry.model.strictness import LEVELS, chosen, needed

_SCORES_LOGGED = 5


class ScoredTest:
    """Answers set against the labels of `records`, row for row. A record with no intent is out of scope.

    With `complete`, a record has the intents that it names and no others. Without, that holds only where a person
    said so, and other further answers are unverified.
    """

    def __init__(
        self,
        answers: Answers,
        records: Sequence[Record],
        basis: Basis,
        *,
        complete: bool = True,
        overlap: int | None = None,
    ) -> None:
        self.records, self.basis, self.known, self.overlap = records, basis, len(answers.intents), overlap
        unknown = {name for record in records for name in record.intents} - set(answers.intents)
        self.intents = (*answers.intents, *sorted(unknown))
        self.answers = answers.over(self.intents)
        self.truth = membership([record.intents for record in records], self.intents)
        self.unverified = unverified_answers(
            self.truth,
            self.answers.chosen,
            refused=membership([record.refused for record in records], self.intents),
            complete=np.array([complete or record.mark is Mark.COMPLETE for record in records]),
        )
        # Where families are not known, copies of a text at least succeed or fail together.
        self.groups = numbered(it.text.strip().casefold() if it.family is None else it.family for it in records)
        self.in_scope = _has_any(self.truth)
        self.answerable = _has_any(self.truth[:, : self.known])
        self.accepted = _has_any(self.answers.chosen)
        self.top_is_true = self._at_top(self.truth)
        self.counts = Counts.of(self.truth, self.answers.chosen & ~self.unverified)

    def report(self) -> Report:
        pooled, occurring, log = self.counts.pooled(), self.counts.occurring, sorted(self.rows, key=_badness)
        outcomes, scope = self._outcomes(self.accepted), self.in_scope
        right = outcomes == RoutingResult.RIGHT
        return Report(
            basis=self.basis,
            caption=self.basis.caption(len(self.records), self.overlap),
            utterances=len(self.records),
            in_scope=int(scope.sum()),
            accuracy=_mean(self.top_is_true[scope]),
            accuracy_interval=share_interval(self.top_is_true[scope], self.groups[scope]) if scope.any() else None,
            micro_precision=float(pooled.precision[0]),
            micro_recall=float(pooled.recall[0]),
            micro_f1=float(pooled.f1[0]),
            macro_precision=_mean(self.counts.precision[occurring]) or 0.0,
            macro_recall=_mean(self.counts.recall[occurring]) or 0.0,
            macro_f1=_mean(self.counts.f1[occurring]) or 0.0,
            slu_metric=self._slu_metric(scope),
            calibration_error=self._calibration_error(),
            in_scope_accuracy=_mean(right[self.answerable]),
            out_of_scope_recall=_mean(right[~self.answerable]),
            routing=Routing(
                **{outcome.value: float((outcomes == outcome).mean()) for outcome in RoutingResult},
                interval=share_interval(right, self.groups),
            ),
            unverified=int(self.unverified.any(axis=1).sum()),
            overlap=self.overlap,
            unknown_intents=dict(
                zip(self.intents[self.known :], self.truth[:, self.known :].sum(0).tolist(), strict=True)
            ),
            trade_off=list(self._trade_off()),
            intents=sorted(self._intent_scores(), key=lambda score: (score.f1, score.slu_metric or 0, score.intent)),
            confused_pairs=confused_pairs(log),
            log=log,
        )

    @cached_property
    def rows(self) -> list[LogRow]:
        """The test log in the records' order."""
        return [self._log_row(row, RoutingResult(outcome)) for row, outcome in enumerate(self._outcomes(self.accepted))]

    @property
    def confidence(self) -> Floats:
        """The probability of each row's top intent."""
        probabilities = self.answers.probabilities
        return self.accepted.astype(np.float32) if probabilities is None else probabilities.max(axis=1)

    def _at_top(self, matrix: Bools) -> Bools:
        return _has_any(matrix & (np.arange(len(self.intents)) == self.answers.best[:, None]))

    def _outcomes(self, accepted: Bools) -> NDArray[np.str_]:
        return np.select(
            [~accepted & self.answerable, ~accepted | self.top_is_true, self._at_top(self.unverified)],
            [RoutingResult.REJECTED.value, RoutingResult.RIGHT.value, RoutingResult.UNVERIFIED.value],
            RoutingResult.MISROUTED.value,
        )

    def _trade_off(self) -> Iterator[TradeOff]:
        probabilities, current = self.answers.probabilities, self.answers.strictness
        if probabilities is None or current is None:
            return
        names = {current: None} | {strictness: name for name, strictness in LEVELS.items()}
        for strictness in sorted(names):
            levels = needed(self.answers.intents, strictness, self.answers.intent_strictness)
            outcomes = self._outcomes(_has_any(chosen(probabilities, levels)))
            right = outcomes == RoutingResult.RIGHT
            yield TradeOff(
                strictness=strictness,
                level=names[strictness],
                current=strictness == current,
                right=float(right.mean()),
                misrouted=float((outcomes == RoutingResult.MISROUTED).mean()),
                rejected=float((outcomes == RoutingResult.REJECTED).mean()),
                in_scope_accuracy=_mean(right[self.answerable]),
                out_of_scope_recall=_mean(right[~self.answerable]),
            )

    @cached_property
    def _slu_scores(self) -> Floats | None:
        probabilities = self.answers.probabilities
        return None if probabilities is None else slu_scores(self.truth, probabilities)

    def _slu_metric(self, rows: Bools) -> float | None:
        return None if self._slu_scores is None else _mean(self._slu_scores[rows])

    def _calibration_error(self) -> float | None:
        rows = np.flatnonzero(self.in_scope & (self.answers.best != NO_INTENT) & ~self._at_top(self.unverified))
        if self.answers.probabilities is None or not len(rows):
            return None
        return calibration_error(self.answers.probabilities[rows, self.answers.best[rows]], self.top_is_true[rows])

    def _intent_scores(self) -> Iterator[IntentScore]:
        precision, recall, f1 = self.counts.precision, self.counts.recall, self.counts.f1
        for column in np.flatnonzero(self.counts.occurring):
            yield IntentScore(
                intent=self.intents[column],
                support=int(self.truth[:, column].sum()),
                precision=float(precision[column]),
                recall=float(recall[column]),
                f1=float(f1[column]),
                slu_metric=self._slu_metric(self.truth[:, column]),
                unverified=int(self.unverified[:, column].sum()),
            )

    def _log_row(self, row: int, outcome: RoutingResult) -> LogRow:
        record, truth, answer = self.records[row], self.truth[row], self.answers.chosen[row]
        best, probabilities = self.answers.best[row], self.answers.probabilities
        order = (
            np.arange(len(self.intents)) if probabilities is None else np.argsort(-probabilities[row], kind="stable")
        )
        order = order[np.argsort(order != best, kind="stable")]

        def names(among: Bools) -> tuple[str, ...]:
            return tuple(self.intents[column] for column in order[among[order]])

        scores, slu_score = {}, None
        if probabilities is not None and self._slu_scores is not None:
            logged = (np.arange(len(order)) < min(_SCORES_LOGGED, self.known)) | (truth | answer)[order]
            scores = {self.intents[column]: round(float(probabilities[row, column]), 4) for column in order[logged]}
            slu_score = round(float(self._slu_scores[row]), 4) if self.in_scope[row] else None
        return LogRow(
            id=record.id,
            row=record.row,
            text=record.text,
            truth=record.intents,
            intents=names(answer),
            best=None if best == NO_INTENT else self.intents[best],
            scores=scores,
            slu_score=slu_score,
            outcome=outcome,
            missed=names(truth & ~answer),
            wrong=names(answer & ~truth & ~self.unverified[row]),
            unverified=names(self.unverified[row]),
        )


def _badness(row: LogRow) -> float:
    """The SLU score. A row that has none goes last if it is right, and else as if its truth had probability 0."""
    if row.slu_score is not None:
        return row.slu_score
    return -max(row.scores.values(), default=1.0) if row.is_error else 2.0


def _has_any(matrix: Bools) -> Bools:
    return np.asarray(matrix.any(axis=1))


def _mean(values: Bools | Floats | Ratios) -> float | None:
    return float(values.mean(dtype=np.float64)) if len(values) else None
