"""A detector's own answers, as `intentry predict` prints them. They are suggestions, and never labels."""

from collections.abc import Sequence

from intentry.core.errors import InputError
from intentry.core.records import Suggested
from intentry.formats.tables.grids import Table
from intentry.formats.tables.label_cells import literal, split_labels


def answer_columns(names: Sequence[str]) -> dict[str, int]:
    """Where the parts of the answers stand. Empty if the table is anything else."""
    scores = [name for name in names if name.partition(".")[0] == "scores"]
    if not scores or not {"intents", "best"} <= set(names):
        return {}
    return {name: at for at, name in enumerate(names) if name in ("intents", "best", "entities", *scores)}


def answered(table: Table, where: dict[str, int], number: int, cells: list[str]) -> Suggested:
    nested = literal(cells[where["scores"]]) if "scores" in where else None
    try:
        scores = {
            name: _probability(nested[name] if isinstance(nested, dict) else cells[where[f"scores.{name}"]])
            for name in split_labels(cells[where["intents"]])
        }
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"{table.name}, row {number}: these are a detector's answers, but an intent here has no score from 0 to 1. "
            "To correct answers, put the right intents in a new column called label."
        ) from error
    return Suggested(table.name, scores, own=True)


def _probability(value: str | float) -> float:
    if not 0 <= (score := float(value)) <= 1:
        raise ValueError(value)
    return score
