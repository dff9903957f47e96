"""A project's text settings in the form in which a person edits them, built-in rules and grammars included."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from intentry.core.errors import InputError
from intentry.text.entities.grammars.sources import BUILT_IN_TYPES, library
from intentry.text.entities.value_lists import parse_value_list, value_list_text
from intentry.text.features import FeatureSettings
from intentry.text.language_settings import built_in_grammars
from intentry.text.normalisation.rule_set import Rule, built_in_rules
from intentry.text.settings import OwnRule, TextSettings, ValueList, check_name

Origin = Literal["built_in", "own", "synonyms"]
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
    values_apart: bool = False
    """For a value list: utterances that name different values are different families."""


Row = TypeVar("Row", RuleRow, EntityRow)
_Rows = Sequence[RuleRow | EntityRow]


@dataclass(frozen=True, kw_only=True)
class Draft:
    version: str
    """Of the saved settings that it started from, so that saving it cannot overwrite someone else's change."""
    language: str
    """A code, or several with commas between, the main one first."""
    rules: tuple[RuleRow, ...]
    """In the order in which they run."""
    synonyms: str = ""
    """A word on each line, then after commas the words that are read as it."""
    entities: tuple[EntityRow, ...] = ()
    features: FeatureSettings = field(default_factory=FeatureSettings)
    representative: Literal["central", "random"] = "central"
    base: dict[str, str] = field(default_factory=dict, repr=False)
    """A digest of each part as it was saved, which tells the draft's own edits from changes made elsewhere."""


def key_of(row: RuleRow | EntityRow) -> str:
    kind = "rule" if isinstance(row, RuleRow) else "list" if row.kind == "values" else "grammar"
    return f"the {kind} {row.name}"


def plain_parts(draft: Draft) -> dict[str, Any]:
    """Those that are not rows."""
    return {name: getattr(draft, name) for name in ("language", "synonyms", "representative")} | vars(draft.features)


def digest(part: object) -> str | None:
    return None if part is None else hashlib.sha256(repr(part).encode()).hexdigest()[:12]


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
    draft = Draft(
        version=version_of(settings),
        language=",".join(settings.languages),
        rules=tuple(rules),
        synonyms=value_list_text(settings.synonyms),
        entities=tuple(_entity_rows(settings)),
        features=settings.features,
        representative=settings.representative,
    )
    parts = {key_of(row): row for rows in (draft.rules, draft.entities) for row in rows} | plain_parts(draft)
    return replace(draft, base={key: made for key, part in parts.items() if (made := digest(part))})


def settings_of(draft: Draft, saved: TextSettings) -> TextSettings:
    """Only what differs from the built-in parts is stored, so a project gains from their later improvements."""
    names = [(row.kind, row.name) for row in draft.entities] + [("rule", row.name) for row in draft.rules]
    for (_, name), times in Counter(names).items():
        if times > 1:
            raise InputError(f"The name {name!r} is used {times} times. Give each a name of its own.")
    own_entities = [row for row in draft.entities if not is_built_in(row)]
    lists = [row for row in own_entities if row.kind == "values"]
    settings = TextSettings(
        language=draft.language,
        rules=tuple(filter(None, map(own_rule, draft.rules))),
        synonyms=_values(SYNONYMS, draft.synonyms, saved.synonyms) if draft.synonyms.strip() else {},
        grammars={row.name: row.text for row in own_entities if row.kind == "grammar"},
        value_lists={row.name: _values(row.name, row.text, saved.value_lists.get(row.name)) for row in lists},
        # A list from before this setting has no entry until it is edited, so importing its bot again can give it one.
        values_apart={
            row.name: row.values_apart
            for row in lists
            if row.values_apart or row.name in saved.values_apart or row.name not in saved.value_lists
        },
        features=draft.features,
        representative=draft.representative,
    )
    usual = [rule.name for rule in settings.all_rules()]
    order = tuple(row.name for row in draft.rules if row.name in usual)
    # The rows' switches were shown for the saved languages. Judged by new ones, English rules would count as asked for.
    unswitched = draft_of(settings.with_languages(",".join(saved.languages)))
    shown = draft_of(saved)
    return replace(
        settings,
        order=() if list(order) == [name for name in usual if name in order] else order,
        rule_switches=_switches(draft.rules, unswitched.rules, shown.rules, saved.rule_switches),
        entity_switches=_switches(draft.entities, unswitched.entities, shown.entities, saved.entity_switches),
    )


def _own(rule: Rule | RuleRow) -> OwnRule:
    return OwnRule(rule.name, rule.pattern, rule.replacement, rule.whole_words, rule.cleans)


def own_rule(row: RuleRow) -> OwnRule | None:
    """None for a row that stands for a built-in rule or for synonyms."""
    if row.origin == "synonyms" or is_built_in(row):
        return None
    if any(rule.name == row.name and rule.action != "replace" for rule in built_in_rules()):
        raise InputError(
            f"The rule {row.name!r} works out its own replacement, so it can only be moved or switched off."
        )
    check_name(row.name)
    return _own(row)


def _entity_rows(settings: TextSettings) -> Iterator[EntityRow]:
    switches, shown_for = settings.entity_switches, "en" if "en" in settings.languages else settings.language
    folders = built_in_grammars(replace(settings, entity_switches={}), shown_for)
    for name, values in sorted(settings.value_lists.items()):
        text, apart = value_list_text(values), settings.values_apart.get(name, False)
        yield EntityRow(name=name, kind="values", text=text, on=switches.get(name, True), values_apart=apart)
    for name, text in sorted(settings.grammars.items()):
        yield EntityRow(name=name, kind="grammar", text=text, on=switches.get(name, True))
    for name in BUILT_IN_TYPES:
        if name not in settings.grammars:
            text = library(folders.get(name, "en"))[name]
            yield EntityRow(
                name=name, kind="grammar", text=text, on=switches.get(name, name in folders), origin="built_in"
            )


def is_built_in(row: RuleRow | EntityRow) -> bool:
    """And not edited."""
    if isinstance(row, RuleRow):
        return any(rule.name == row.name and _own(rule) == _own(row) for rule in built_in_rules())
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
