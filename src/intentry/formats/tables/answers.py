"""Machines' answers in a table. A detector's own, as `intentry predict` prints them, are suggestions, never labels."""

from collections.abc import Iterable, Iterator, Sequence

from intentry.core.errors import InputError
from intentry.core.records import Suggested, name_key
from intentry.formats.json_nodes import Node
from intentry.formats.tables import columns
from intentry.formats.tables.grids import Table
from intentry.formats.tables.label_cells import literal, split_labels

_MACHINES = {"prediction", "predicted", "pred", "suggestion", "suggested", "detected", "llm", "gpt"}
_ANSWERS = {"intent", "intents", "label", "labels", "name", "class", "category"}


def answer_columns(names: Sequence[str]) -> dict[str, int]:
    """Where the parts of a detector's answers stand, even if some were dropped. Empty for any other table."""
    keys = [name if name.startswith("scores.") else name_key(name) for name in names]
    parts = {key.partition(".")[0] for key in keys}
    if not any(parts >= set(signs.split()) for signs in ("intents best", "best scores", "intents scores entities")):
        return {}
    return {
        key: at for at, key in enumerate(keys) if key.partition(".")[0] in ("intents", "best", "scores", "entities")
    }


def answered(table: Table, where: dict[str, int], number: int, cells: list[str]) -> Suggested:
    intents = split_labels(cells[where["intents" if "intents" in where else "best"]])
    if not any(key.startswith("scores") for key in where):
        return Suggested(table.name, dict.fromkeys(intents), own=True)
    nested = literal(cells[where["scores"]]) if "scores" in where else None
    try:
        scores = {
            name: _probability(nested[name] if isinstance(nested, dict) else cells[where[f"scores.{name}"]])
            for name in intents
        }
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"{table.name}, row {number}: these are a detector's answers, but an intent here has no score from 0 to 1. "
            "To correct answers, put the right intents in a new column called label."
        ) from error
    return Suggested(table.name, scores, own=True)


def by_request(nodes: Iterable[Node]) -> Iterator[Node]:
    """The answer for a whole conversation gives way to those for its requests."""
    for node in nodes:
        is_conversation = node.has("intents", "turns", "requests")
        yield from node["requests"] if is_conversation and isinstance(node.value["requests"], list) else [node]


def predicted_column(names: Sequence[str]) -> str | None:
    """The one column, if there is just one, that is named like `prediction` or `llm_label`."""
    named = [(name, set(columns.words_of(name))) for name in names]
    found = [name for name, words in named if words & _MACHINES and words <= _MACHINES | _ANSWERS]
    return found[0] if len(found) == 1 else None


def _probability(value: str | float) -> float:
    if not 0 <= (score := float(str(value).replace(",", "."))) <= 1:
        raise ValueError(value)
    return score
