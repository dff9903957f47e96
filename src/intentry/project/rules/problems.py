"""A draft's mistakes, each with the field that holds it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from intentry.core.errors import InputError
from intentry.project.rules.drafts import SYNONYMS, Draft, EntityRow, RuleRow, is_built_in, own_rule, settings_of
from intentry.text.entities.grammars.syntax import parse_grammar
from intentry.text.entities.value_lists import parse_value_list
from intentry.text.languages import check_languages
from intentry.text.normalisation.normaliser import Normaliser
from intentry.text.normalisation.rule_set import Rule
from intentry.text.patterns import SourceError
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings, check_name

DraftPart = Literal["rule", "entity", "synonyms", "settings"]
_Checks = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Problem:
    part: DraftPart
    name: str
    """Of the rule, grammar or value list; empty for the other parts."""
    line: int | None
    column: int | None
    cause: str
    message: str
    """All of the above in one sentence."""
    field: str = ""
    """Of the row or the draft, such as "replacement" or "language". Empty if no one field is at fault."""
    row: int | None = None
    """The position among the draft's rules or entities, whose names may be what is wrong."""


def problems_in(draft: Draft, saved: TextSettings) -> list[Problem]:
    """The first mistake in each row and in each other part."""
    problems: list[Problem] = []
    for at, rule in enumerate(draft.rules):
        problems += _first("rule", _rule_checks(rule, draft.rules), rule.name, at)
    for at, entity in enumerate(draft.entities):
        problems += _first("entity", _entity_checks(entity, draft.entities), entity.name, at)
    if draft.synonyms.strip():
        problems += _first("synonyms", {"synonyms": partial(parse_value_list, SYNONYMS, draft.synonyms)})
    problems += _first("settings", {"language": partial(check_languages, draft.language)})
    return problems or list(_between_parts(draft, saved))


def _rule_checks(row: RuleRow, rows: Sequence[RuleRow]) -> _Checks:
    if row.origin == "synonyms" or is_built_in(row):
        return {}

    def compiles(row: RuleRow) -> None:
        if own := own_rule(row):
            Normaliser([Rule(**vars(own))], "en")

    checks: _Checks = {"name": partial(_check_name, row, rows)} if row.origin == "own" else {}
    # The pattern is first tried without the replacement, so that a mistake can only be its own.
    return checks | {"pattern": partial(compiles, replace(row, replacement="")), "replacement": partial(compiles, row)}


def _entity_checks(row: EntityRow, rows: Sequence[EntityRow]) -> _Checks:
    if is_built_in(row):
        return {}
    checks: _Checks = {"name": partial(_check_name, row, [it for it in rows if it.kind == row.kind])}
    parse = parse_grammar if row.kind == "grammar" else parse_value_list
    return (checks if row.origin == "own" else {}) | {"text": partial(parse, row.name, row.text)}


def _check_name(row: RuleRow | EntityRow, rows: Sequence[RuleRow | EntityRow]) -> None:
    check_name(row.name)
    if sum(other.name == row.name for other in rows) > 1:
        raise InputError(f"The name {row.name!r} is taken. Choose another.")


def _first(part: DraftPart, checks: _Checks, name: str = "", row: int | None = None) -> list[Problem]:
    for field, check in checks.items():
        try:
            check()
        except SourceError as error:
            return [Problem(part, name, error.line, error.column, error.cause, str(error), field, row)]
        except InputError as error:
            return [Problem(part, name, None, None, str(error), str(error), field, row)]
    return []


def _between_parts(draft: Draft, saved: TextSettings) -> Iterator[Problem]:
    """Such as a reference from one grammar to another that is not there."""
    try:
        Preprocessor.from_settings(settings_of(draft, saved))
    except InputError as error:
        grammars = {row.name: at for at, row in enumerate(draft.entities) if row.kind == "grammar"}
        if isinstance(error, SourceError) and (at := grammars.get(error.source)) is not None:
            yield Problem("entity", error.source, error.line, error.column, error.cause, str(error), "text", at)
        else:
            yield Problem("settings", "", None, None, str(error), str(error))
