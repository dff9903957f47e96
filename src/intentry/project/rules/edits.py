"""Small changes to a draft, one at a time, as the command line makes them."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.formats.files import File, Opener
from intentry.project.rules.drafts import SYNONYMS, Draft, EntityRow, Row, RuleRow
from intentry.text.entities.value_lists import parse_value_list, value_list_text
from intentry.text.normalisation.rule_set import synonym_rule
from intentry.text.settings import ValueList, as_name

_GRAMMAR_SUFFIXES = (".bnf", ".ebnf", ".gram", ".jsgf", ".abnf", ".grxml", ".xml")


def rule_named(draft: Draft, name: str) -> RuleRow:
    return _named(draft.rules, name, "rule")


def entity_named(draft: Draft, name: str) -> EntityRow:
    return _named(draft.entities, name, "grammar or value list")


def with_rule(draft: Draft, rule: RuleRow, *, overwrite: bool = False) -> Draft:
    """A new rule runs after the project's earlier ones and before the built-in ones."""
    rules = list(draft.rules)
    if any(row.name == rule.name for row in rules):
        if not overwrite:
            raise ConflictError(f"There is already a rule named {rule.name!r}. Choose another name, or replace it.")
        return replace(draft, rules=tuple(rule if row.name == rule.name else row for row in rules))
    rules.insert(next((at for at, row in enumerate(rules) if row.origin != "own"), len(rules)), rule)
    return replace(draft, rules=tuple(rules))


def without_rule(draft: Draft, name: str) -> Draft:
    """A built-in rule is switched off; one that the project had edited goes back to its built-in form."""
    if rule_named(draft, name).origin == "synonyms":
        kept = {word: others for word, others in _synonyms(draft).items() if synonym_rule(word, others).name != name}
        draft = replace(draft, synonyms=value_list_text(kept))
    return replace(draft, rules=tuple(row for row in draft.rules if row.name != name))


def with_rule_moved(draft: Draft, name: str, before: str | None) -> Draft:
    """To just before another rule, or to the end."""
    if name == before:
        raise InputError(f"The rule {name!r} cannot come before itself. Name another rule.")
    rules = [row for row in draft.rules if row.name != name]
    rules.insert(rules.index(rule_named(draft, before)) if before else len(rules), rule_named(draft, name))
    return replace(draft, rules=tuple(rules))


def with_rules_switched(draft: Draft, names: Sequence[str], on: bool) -> Draft:
    chosen = {rule_named(draft, name).name for name in names}
    return replace(draft, rules=tuple(replace(row, on=on) if row.name in chosen else row for row in draft.rules))


def with_synonyms(draft: Draft, word: str, others: Sequence[str]) -> Draft:
    if not all(phrase.strip() for phrase in (word, *others)):
        raise InputError("A synonym is empty. Give a word, then the words to read as it.")
    synonyms = _synonyms(draft)
    return replace(draft, synonyms=value_list_text(synonyms | {word: [*synonyms.get(word, ()), *others]}))


def read_entity(path: Path, *, name: str | None = None, encoding: str | None = None) -> EntityRow:
    """A grammar or value list from a file, named after the file unless `name` is given."""
    file = Opener(encoding).open(path)
    if not isinstance(file, File) or file.suffix in (".xlsx", ".xls", ".ods", ".zip", ".json"):
        raise InputError(f"{path} is no grammar or plain list. Give a .bnf, .gram, .txt, .csv or .tsv file.")
    is_grammar = (
        file.suffix in _GRAMMAR_SUFFIXES or "::=" in file.head or file.head.lstrip()[:5].upper() in ("#JSGF", "#ABNF")
    )
    kind: Literal["grammar", "values"] = "grammar" if is_grammar else "values"
    return EntityRow(name=name or as_name(file.stem), kind=kind, text=file.text.replace("\r\n", "\n"))


def with_entities(draft: Draft, entities: Sequence[EntityRow], *, overwrite: bool = False) -> Draft:
    names = {entity.name for entity in entities}
    if not overwrite and (taken := next((row.name for row in draft.entities if row.name in names), None)):
        raise ConflictError(
            f"There is already a grammar or value list named {taken!r}. Choose another name, or replace it."
        )
    replaced = {(entity.name, entity.kind) for entity in entities}
    kept = [
        row
        for row in draft.entities
        if (row.name, row.kind) not in replaced and (row.origin == "built_in" or row.name not in names)
    ]
    apart = {row.name for row in draft.entities if row.values_apart}
    added = [replace(row, values_apart=True) if row.name in apart and row.kind == "values" else row for row in entities]
    return replace(draft, entities=(*added, *kept))


def without_entity(draft: Draft, name: str) -> Draft:
    """A built-in grammar is switched off; one that the project had replaced comes back."""
    removed = entity_named(draft, name)
    return replace(draft, entities=tuple(row for row in draft.entities if row is not removed))


def with_entities_switched(draft: Draft, names: Sequence[str], on: bool) -> Draft:
    chosen = {entity_named(draft, name).name for name in names}
    return replace(draft, entities=tuple(replace(row, on=on) if row.name in chosen else row for row in draft.entities))


def with_values_apart(draft: Draft, names: Sequence[str], apart: bool) -> Draft:
    lists = [row for row in draft.entities if row.kind == "values"]
    chosen = [_named(lists, name, "value list") for name in names]
    return replace(
        draft, entities=tuple(replace(it, values_apart=apart) if it in chosen else it for it in draft.entities)
    )


def with_values(draft: Draft, name: str, values: Sequence[str]) -> Draft:
    """Accept a proposal: add values to the list of that name, making it if need be."""
    there = next((row for row in draft.entities if (row.name, row.kind) == (name, "values")), None)
    listed: ValueList = {value: [] for value in values} | (parse_value_list(name, there.text) if there else {})
    return with_entities(
        draft, [EntityRow(name=name, kind="values", text=value_list_text(listed))], overwrite=bool(there)
    )


def _synonyms(draft: Draft) -> ValueList:
    return parse_value_list(SYNONYMS, draft.synonyms) if draft.synonyms.strip() else {}


def _named(rows: Sequence[Row], name: str, what: str) -> Row:
    if found := next((row for row in rows if row.name == name), None):
        return found
    near = get_close_matches(name, [row.name for row in rows], n=1)
    raise NotFoundError(
        f"There is no {what} {name!r}. " + (f"Did you mean {near[0]}?" if near else "List them to see.")
    )
