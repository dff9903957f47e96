"""What a project stores about how its text is read. Built-in rules and grammars are named here, not copied."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

import regex

from intentry.core.errors import InputError
from intentry.core.records import Dataset, Record
from intentry.text.features import FeatureSettings
from intentry.text.languages import MIXED, check_languages, find_languages
from intentry.text.normalisation.rule_set import Rule, built_in_rules, synonym_rule

ValueList = dict[str, list[str]]
"""Value -> its synonyms."""

_NAME = regex.compile(r"[\w.-]{1,80}")
_WORD_OF_NAME = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})")
# Which place, person, day or number a caller names seldom changes what they ask for.
_MERE_VALUES = regex.compile(
    r"(?:^| )(?:city|cities|town|country|countries|region|location|place|airport|station|destination|origin|address|"
    r"street|postcode|zip ?code|(?:first|last|given|full|sur|user|customer) ?name|^name|person|people|payee|recipient|"
    r"artist|song|date|day|weekday|month|year|time|number|amount|quantity|id|colou?r|size)s?"
    r"(?: (?:name|list|value)s?)?$"
)


@dataclass(frozen=True)
class OwnRule:
    r"""A project's mapping from what `pattern` matches to `replacement`, in which \1 is the first group."""

    name: str
    pattern: str
    replacement: str = ""
    whole_words: bool = True
    cleans: bool = False
    """It removes what is not speech, so the sentence encoder does not see it either."""


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    language: str = "en"
    """The main one. Several may be given, as in "en,de", and all but the first then become `other_languages`."""
    other_languages: tuple[str, ...] = ()
    rules: tuple[OwnRule, ...] = ()
    """They run before the built-in rules. One with a built-in rule's name takes its place."""
    order: tuple[str, ...] = ()
    """Names of rules. Those that are not named keep their usual places."""
    rule_switches: dict[str, bool] = field(default_factory=dict)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """A word or phrase -> those that are read as it."""
    grammars: dict[str, str] = field(default_factory=dict)
    """Name -> text in BNF, JSGF or SRGS ABNF. One with a built-in grammar's name takes its place."""
    value_lists: dict[str, ValueList] = field(default_factory=dict)
    values_apart: dict[str, bool] = field(default_factory=dict)
    """For value lists: whether utterances that name different values are different families. By default, no."""
    entity_switches: dict[str, bool] = field(default_factory=dict)
    """For grammars, own or built-in, and value lists."""
    features: FeatureSettings = field(default_factory=FeatureSettings)
    representative: Literal["central", "random"] = "central"

    def __post_init__(self) -> None:
        main, *others = check_languages(",".join([self.language, *self.other_languages]))
        object.__setattr__(self, "language", main)
        object.__setattr__(self, "other_languages", tuple(others))
        for name in (*(rule.name for rule in self.rules), *self.grammars, *self.value_lists):
            check_name(name)
        for name, times in Counter(rule.name for rule in self.rules).items():
            if times > 1:
                raise InputError(f"There are {times} rules named {name!r}. Give each a name of its own.")
        if self.representative not in ("central", "random"):
            raise InputError(f"There is no kind of representative {self.representative!r}. Choose central or random.")

    @property
    def languages(self) -> tuple[str, ...]:
        return self.language, *self.other_languages

    @property
    def overall_language(self) -> str:
        """The only language, or "mul" where there are several."""
        return MIXED if self.other_languages else self.language

    def to_data(self) -> dict[str, Any]:
        # Undo compares stored values, so settings that use neither stay as the first release stored them.
        unused = [name for name in ("other_languages", "values_apart") if not getattr(self, name)]
        return {name: value for name, value in asdict(self).items() if name not in unused}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        features = dict(data.get("features", {}))
        if features.get("noise_words") is not None:
            features["noise_words"] = tuple(features["noise_words"])
        nested: dict[str, Any] = {
            "rules": tuple(OwnRule(**rule) for rule in data.get("rules", ())),
            "order": tuple(data.get("order", ())),
            "features": FeatureSettings(**features),
        }
        return cls(**{**data, **nested})

    def with_languages(self, codes: str) -> Self:
        """With these alone, such as "de" or "en,es"."""
        return replace(self, language=codes, other_languages=())

    @classmethod
    def for_records(cls, records: Iterable[Record]) -> Self:
        """The built-in settings for their languages."""
        return cls(language=",".join(find_languages((record.text, record.language) for record in records)))

    def for_files(self, datasets: Iterable[Dataset], *, language: str | None = None, earlier_rows: int = 0) -> Self:
        """With the value lists and languages of files, whose rows join `earlier_rows` read with these settings.

        A `language` that is given stands for all of the rows, earlier ones too.
        """
        settings, rows = self, list[tuple[str, str | None]]()
        for dataset in datasets:
            settings = settings.with_value_lists(dataset.value_lists)
            if not dataset.sheet_of:  # a sheet's rows are here already; a bot with no phrases still has a locale
                rows += [(it.text, it.language or dataset.language) for it in dataset.records or [Record("")]]
        known = self.languages if earlier_rows or self.languages != TextSettings().languages else ()
        return settings.with_languages(language or ",".join(find_languages(rows, known, earlier_rows)))

    def with_value_lists(self, value_lists: Mapping[str, Mapping[str, Sequence[str]]]) -> Self:
        """Add a bot's lists, values and synonyms to those that are there.

        Its values may be the request itself ("open", "close"), so they stay apart, unless a list's name says not to.
        """
        merged = {name: dict(values) for name, values in self.value_lists.items()}
        for name, values in value_lists.items():
            for value, synonyms in values.items():
                known = merged.setdefault(as_name(name), {})
                known[value] = list(dict.fromkeys([*known.get(value, ()), *synonyms]))
        apart = {as_name(name): not _holds_mere_values(name) for name, values in value_lists.items() if values}
        return replace(self, value_lists=merged, values_apart=apart | self.values_apart)

    def all_rules(self) -> list[Rule]:
        """Every rule, whether on or off, in the order in which they run."""
        built_in = {rule.name: rule for rule in built_in_rules()}
        own = [Rule(**asdict(rule)) for rule in self.rules]
        own += [synonym_rule(word, synonyms) for word, synonyms in self.synonyms.items() if "".join(synonyms).strip()]
        rules = {rule.name: rule for rule in own if rule.name not in built_in} | built_in
        rules |= {rule.name: rule for rule in own}
        ordered = iter(name for name in dict.fromkeys(self.order) if name in rules)
        return [rules[next(ordered) if name in self.order else name] for name in rules]

    def is_on(self, rule: Rule) -> bool:
        """For any of the languages."""
        by_default = not rule.languages or any(language in rule.languages for language in self.languages)
        return self.rule_switches.get(rule.name, by_default)

    def rules_for(self, language: str) -> list[Rule]:
        """Those that run on one of the languages. An English rule that the project has edited stays English."""
        usual = {rule.name: rule.languages for rule in built_in_rules() if set(rule.languages) & set(self.languages)}
        return [
            rule
            for rule in self.all_rules()
            if self.is_on(rule) and (self.rule_switches.get(rule.name) or language in usual.get(rule.name, [language]))
        ]


def _holds_mere_values(list_name: str) -> bool:
    return _MERE_VALUES.search(" ".join(_WORD_OF_NAME.findall(list_name)).lower()) is not None


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot be a name. Use up to 80 letters, digits, dots, hyphens or underscores.")
    return name


def as_name(text: str) -> str:
    """The nearest valid name for a rule, grammar or value list."""
    return regex.sub(r"[^\w.-]+", "_", text.strip()).strip("_")[:80] or "unnamed"
