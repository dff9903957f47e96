"""What a project stores about how its text is read. Built-in rules and grammars are named here, not copied."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

import regex

from intentry.core.errors import InputError
from intentry.text.features import FeatureSettings
from intentry.text.languages import check_language
from intentry.text.normalisation.rule_set import Rule, built_in_rules, synonym_rule

ValueList = dict[str, list[str]]
"""Value -> its synonyms."""

_NAME = regex.compile(r"[\w.-]{1,80}")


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
    entity_switches: dict[str, bool] = field(default_factory=dict)
    """For grammars, own or built-in, and value lists."""
    features: FeatureSettings = field(default_factory=FeatureSettings)
    representative: Literal["central", "random"] = "central"

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", check_language(self.language))
        for name in (*(rule.name for rule in self.rules), *self.grammars, *self.value_lists):
            check_name(name)
        for name, times in Counter(rule.name for rule in self.rules).items():
            if times > 1:
                raise InputError(f"There are {times} rules named {name!r}. Give each a name of its own.")
        if self.representative not in ("central", "random"):
            raise InputError(f"There is no kind of representative {self.representative!r}. Choose central or random.")

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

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

    def with_value_lists(self, value_lists: Mapping[str, Mapping[str, Sequence[str]]]) -> Self:
        """Add lists, values and synonyms to those that are there."""
        merged = {name: dict(values) for name, values in self.value_lists.items()}
        for name, values in value_lists.items():
            for value, synonyms in values.items():
                known = merged.setdefault(as_name(name), {})
                known[value] = list(dict.fromkeys([*known.get(value, ()), *synonyms]))
        return replace(self, value_lists=merged)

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
        return self.rule_switches.get(rule.name, not rule.languages or self.language in rule.languages)


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot be a name. Use up to 80 letters, digits, dots, hyphens or underscores.")
    return name


def as_name(text: str) -> str:
    """The nearest valid name for a rule, grammar or value list."""
    return regex.sub(r"[^\w.-]+", "_", text.strip()).strip("_")[:80] or "unnamed"
