"""A project's text settings in the form in which a person edits them, built-in rules and grammars included."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from intentry.core.errors import InputError
from intentry.text.entities.grammars.sources import BUILT_IN_TYPES, library
from intentry.text.entities.grammars.syntax import parse_grammar
from intentry.text.entities.value_lists import parse_value_list, value_list_text
from intentry.text.features import FeatureSettings
from intentry.text.normalisation.normaliser import Normaliser
from intentry.text.normalisation.rule_set import Rule, built_in_rules
from intentry.text.patterns import SourceError
from intentry.text.preprocessor import Preprocessor
from intentry.text.recipe import built_in_grammars
from intentry.text.settings import OwnRule, TextSettings, ValueList, check_name

Origin = Literal["built_in", "own", "synonyms"]
DraftPart = Literal["rule", "entity", "synonyms", "settings"]
SYNONYMS = "synonyms"


@dataclass(frozen=True, kw_only=True)
class RuleRow:
    r"""A mapping from what `pattern` matches to `replacement`, in which \1 is the first group. Case is ignored."""

    name: str
    pattern: str
    replacement: str = ""
    whole_words: bool = True
    cleans: bool = False
    """It removes what is not speech, so the sentence encoder does not see it either."""
    on: bool = True
    description: str = ""
    origin: Origin = "own"
    """Editing a built-in rule makes it the project's own. A rule for synonyms is edited through `Draft.synonyms`."""


@dataclass(frozen=True, kw_only=True)
class EntityRow:
    name: str
    kind: Literal["grammar", "values"]
    text: str
    """BNF, JSGF or SRGS ABNF; or a value on each line, with its synonyms after commas."""
    on: bool = True
    origin: Origin = "own"


_Rows = Sequence[RuleRow | EntityRow]


@dataclass(frozen=True, kw_only=True)
class Draft:
    version: str
    """Of the saved settings that it started from, so that saving it cannot overwrite someone else's change."""
    language: str
    rules: tuple[RuleRow, ...]
    """In the order in which they run."""
    synonyms: str = ""
    """A word on each line, then after commas the words that are read as it."""
    entities: tuple[EntityRow, ...] = ()
    features: FeatureSettings = field(default_factory=FeatureSettings)
    representative: Literal["central", "random"] = "central"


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


def version_of(settings: TextSettings) -> str:
    return hashlib.sha256(json.dumps(settings.to_data(), sort_keys=True).encode()).hexdigest()[:16]


def draft_of(settings: TextSettings) -> Draft:
    own_names = {rule.name for rule in settings.rules}
    rules = [
        RuleRow(
            **vars(_own(rule)),
            on=settings.is_on(rule),
            description=rule.description,
            origin="built_in" if rule.built_in else "own" if rule.name in own_names else "synonyms",
        )
        for rule in settings.all_rules()
    ]
    return Draft(
        version=version_of(settings),
        language=settings.language,
        rules=tuple(rules),
        synonyms=value_list_text(settings.synonyms),
        entities=tuple(_entity_rows(settings)),
        features=settings.features,
        representative=settings.representative,
    )


def settings_of(draft: Draft, saved: TextSettings) -> TextSettings:
    """Only what differs from the built-in parts is stored, so a project gains from their later improvements."""
    names = [(row.kind, row.name) for row in draft.entities] + [("rule", row.name) for row in draft.rules]
    for (_, name), times in Counter(names).items():
        if times > 1:
            raise InputError(f"The name {name!r} is used {times} times. Give each a name of its own.")
    own_entities = [row for row in draft.entities if not _is_built_in(row)]
    settings = TextSettings(
        language=draft.language,
        rules=tuple(filter(None, map(_own_rule, draft.rules))),
        synonyms=_values(SYNONYMS, draft.synonyms, saved.synonyms) if draft.synonyms.strip() else {},
        grammars={row.name: row.text for row in own_entities if row.kind == "grammar"},
        value_lists={
            row.name: _values(row.name, row.text, saved.value_lists.get(row.name))
            for row in own_entities
            if row.kind == "values"
        },
        features=draft.features,
        representative=draft.representative,
    )
    usual = [rule.name for rule in settings.all_rules()]
    order = tuple(row.name for row in draft.rules if row.name in usual)
    # The rows' switches were shown for the saved language. Judged by a new one, English rules would count as asked for.
    unswitched = draft_of(replace(settings, language=saved.language))
    shown = draft_of(saved)
    return replace(
        settings,
        order=() if list(order) == [name for name in usual if name in order] else order,
        rule_switches=_switches(draft.rules, unswitched.rules, shown.rules, saved.rule_switches),
        entity_switches=_switches(draft.entities, unswitched.entities, shown.entities, saved.entity_switches),
    )


def problems_in(draft: Draft, saved: TextSettings) -> list[Problem]:
    """The first mistake in each part."""

    def check_rule(row: RuleRow) -> None:
        if own := _own_rule(row):
            Normaliser([Rule(**vars(own))], "en")

    def check_entity(row: EntityRow) -> None:
        (parse_grammar if row.kind == "grammar" else parse_value_list)(check_name(row.name), row.text)

    problems = [_problem("rule", row.name, partial(check_rule, row)) for row in draft.rules]
    problems += [
        _problem("entity", row.name, partial(check_entity, row)) for row in draft.entities if not _is_built_in(row)
    ]
    if draft.synonyms.strip():
        problems.append(_problem("synonyms", "", lambda: parse_value_list(SYNONYMS, draft.synonyms)))
    if not any(problems):  # what remains involves several parts, such as a reference from one grammar to another
        whole = _problem("settings", "", lambda: Preprocessor.from_settings(settings_of(draft, saved)))
        problems.append(whole)
    return [problem for problem in problems if problem]


def _problem(part: DraftPart, name: str, check: Callable[[], object]) -> Problem | None:
    try:
        check()
    except SourceError as error:
        if part == "settings":
            part, name = "entity", error.source
        return Problem(part, name, error.line, error.column, error.cause, str(error))
    except InputError as error:
        return Problem(part, name, None, None, str(error), str(error))
    return None


def _own(rule: Rule | RuleRow) -> OwnRule:
    return OwnRule(rule.name, rule.pattern, rule.replacement, rule.whole_words, rule.cleans)


def _own_rule(row: RuleRow) -> OwnRule | None:
    """None for a row that stands for a built-in rule or for synonyms."""
    built_in = next((rule for rule in built_in_rules() if rule.name == row.name), None)
    if row.origin == "synonyms" or (built_in and _own(built_in) == _own(row)):
        return None
    if built_in and built_in.action != "replace":
        raise InputError(
            f"The rule {row.name!r} works out its own replacement, so it can only be moved or switched off."
        )
    check_name(row.name)
    return _own(row)


def _entity_rows(settings: TextSettings) -> Iterator[EntityRow]:
    switches, folders = settings.entity_switches, built_in_grammars(replace(settings, entity_switches={}))
    for name, values in sorted(settings.value_lists.items()):
        yield EntityRow(name=name, kind="values", text=value_list_text(values), on=switches.get(name, True))
    for name, text in sorted(settings.grammars.items()):
        yield EntityRow(name=name, kind="grammar", text=text, on=switches.get(name, True))
    for name in BUILT_IN_TYPES:
        if name not in settings.grammars:
            text = library(folders.get(name, "en"))[name]
            yield EntityRow(
                name=name, kind="grammar", text=text, on=switches.get(name, name in folders), origin="built_in"
            )


def _is_built_in(row: EntityRow) -> bool:
    return row.kind == "grammar" and row.text in (library("en").get(row.name), library("any").get(row.name))


def _values(name: str, text: str, saved: ValueList | None) -> ValueList:
    return saved if saved and text == value_list_text(saved) else parse_value_list(name, text)


def _switches(rows: _Rows, defaults: _Rows, shown: _Rows, saved: dict[str, bool]) -> dict[str, bool]:
    # A built-in row cannot be removed, so leaving it out switches it off.
    wanted = {row.name: False for row in shown if row.origin == "built_in"}
    wanted |= {row.name: row.on for row in reversed(rows)}
    return {
        row.name: wanted[row.name]
        for row in defaults
        if row.name in wanted and (wanted[row.name] != row.on or wanted[row.name] == saved.get(row.name))
    }
