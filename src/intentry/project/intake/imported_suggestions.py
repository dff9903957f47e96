"""Suggestions that come in files: a detector's own answers, and labels that the user takes as an outside proposer's."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Dataset, Mark, Record, Suggested, name_key
from intentry.formats import ReadOptions
from intentry.formats.tables import columns
from intentry.formats.tables.label_cells import literal
from intentry.project.proposers import check_proposer, said_by
from intentry.project.workspace import Workspace
from intentry.store.actions import Action
from intentry.store.suggestions import ProposerKind, add_batch

_SCORE_WORDS = {"score", "scores", "confidence", "confidences", "probability", "probabilities", "prob", "conf"}
_OF_THE_ANSWER = {"intent", "label", "prediction", "predicted", "pred", "nlu", "llm", "model", "detection", "top"}
_NO_INTENT = {"none", "nointent", "outofscope", "nlufallback", "defaultfallbackintent", "fallbackintent"}
_SMALL_SCALE = 10  # scores that end no higher are marks out of five or ten, and not percentages


class ImportedSuggestions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._heard: dict[tuple[str, bool], dict[int, Mapping[str, float | None]]] = defaultdict(dict)

    def hear(self, utterance_id: int, said: Suggested) -> None:
        self._heard[check_proposer(said.proposer), said.own][utterance_id] = said.scores

    def read_earlier(self) -> None:
        """It is slow the first time, so it is done before the write lock is taken."""
        for proposer, _ in self._heard:
            said_by(self._workspace, proposer)

    def apply(self, action: Action, intent_ids: Mapping[str, int]) -> dict[str, set[int]]:
        """Store what is news, and return each proposer's utterances. `intent_ids` lack those that someone deleted."""
        news: dict[str, set[int]] = defaultdict(set)
        for (proposer, own), answers in self._heard.items():
            earlier, batch = said_by(self._workspace, proposer), {}
            for id_, answer in answers.items():
                scores = {intent_ids[key]: it for name, it in answer.items() if (key := name_key(name)) in intent_ids}
                if (scores or not answer) and scores != earlier.get(id_):
                    batch[id_] = scores
            if batch:
                add_batch(action, proposer, ProposerKind.OWN_ANSWERS if own else ProposerKind.OUTSIDE, batch)
                news[proposer] |= batch.keys()
        return news


def as_suggestions(workspace: Workspace, datasets: Sequence[Dataset], options: ReadOptions) -> list[Dataset]:
    """One file's datasets, with their labels turned into suggestions if the options ask for that."""
    if options.as_suggestions is None:
        for dataset in datasets:
            first = next((record for record in dataset.records if record.intents), None)
            if first and not options.label and any(map(_is_score_name, first.columns)):
                note(
                    f"{dataset.name} has scores beside its labels. If a machine gave them, they belong among the "
                    "suggestions, which train nothing until they are accepted.",
                    options=["as_suggestions"],
                )
        return list(datasets)
    proposer, state = check_proposer(options.as_suggestions), workspace.state()
    records = [record for dataset in datasets for record in dataset.records]
    names = {name for record in records for name in record.intents}
    if records and not names and not any(record.suggested or record.mark for record in records):
        raise InputError(
            f"{datasets[0].name} has no labels to take as suggestions. Choose the column that holds them.",
            options=["label_column"],
            choices=list(records[0].columns),
        )
    nones = {name for name in names if columns.key_of(name) in _NO_INTENT and not state.find_intent(name)}
    return [_converted(dataset, proposer, options.score_column, nones) for dataset in datasets]


def _converted(dataset: Dataset, proposer: str, score_column: str | None, nones: set[str]) -> Dataset:
    """A detector's answers stay its own under any name. An empty cell is no answer, and not "no intent"."""
    has_labels, records = any(record.intents for record in dataset.records), []
    for record, scores in zip(dataset.records, _scores(dataset, score_column), strict=True):
        said = record.suggested or ()
        if not has_labels:
            said = tuple(replace(it, proposer=proposer) if it.own else it for it in said)
        is_exported = record.id is not None and not dataset.sheet_of  # then its mark is one that people gave here
        if record.intents or (record.mark is Mark.OUT_OF_SCOPE and not is_exported):
            said += (Suggested(proposer, {name: scores.get(name) for name in record.intents if name not in nones}),)
        records.append(replace(record, intents=(), refused=(), mark=None, suggested=said))
    return replace(dataset, records=records)


def _scores(dataset: Dataset, wanted: str | None) -> list[dict[str, float]]:
    """For each record, the scores of its intents, from 0 to 1."""
    names = list(dict.fromkeys(name for record in dataset.records for name in record.columns))
    if wanted is not None:
        column: str | None = names[columns.choose(dataset.name, names, "score", wanted) or 0]
    else:
        column = next(filter(_is_score_name, names), None)
    try:
        found = [_scores_of(record, column) for record in dataset.records]
        highest = max((score for scores in found for score in scores.values()), default=0)
        if 1 < highest <= _SMALL_SCALE or highest > 100:
            raise ValueError(f"it goes up to {highest:g}")
    except ValueError as error:
        problem = f"{dataset.name}: {column or 'scores'!r} holds no scores from 0 to 1 or percentages ({error})."
        if wanted is not None:
            raise InputError(f"{problem} Choose another column, or none.", options=["score_column"]) from None
        note(f"{problem} The suggestions have no scores.", options=["score_column"])
        return [{} for _ in dataset.records]
    return [{name: score / 100 for name, score in it.items()} for it in found] if highest > 1 else found


def _is_score_name(name: str) -> bool:
    """Such as `confidence` or `intent_score`, but not `sentiment_score` or `asr_confidence`."""
    words = set(columns.words_of(name))
    return bool(words & _SCORE_WORDS) and words <= _SCORE_WORDS | _OF_THE_ANSWER and not name.startswith("scores.")


def _scores_of(record: Record, column: str | None) -> dict[str, float]:
    """A cell has one score for the whole answer, one for each intent in turn, or an object with them by name."""
    cell = record.columns.get(column, "") if column else ""
    value = literal(cell) or cell.split(LABEL_SEPARATOR)
    if column is None:  # JSON's objects arrive as a column for each key
        value = {name: record.columns.get(f"scores.{name}") for name in record.intents}
    elif isinstance(value, list):
        value = dict(zip(record.intents, value * len(record.intents) if len(value) == 1 else value, strict=False))
    cells = {name: str(value.get(name, "")).strip() for name in record.intents} if isinstance(value, dict) else {}
    return {name: _number(it, record) for name, it in cells.items() if it.lower() not in ("", "none", "nan", "n/a")}


def _number(cell: str, record: Record) -> float:
    try:
        number = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"row {record.row} has {columns.shortened(cell, 30)!r}")
    return number
