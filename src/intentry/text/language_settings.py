"""Everything that decides how one language is read, built-in parts included, as data that a model can carry."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import regex

from intentry.text.entities.grammars.compiled import CompiledGrammar
from intentry.text.normalisation.normaliser import Normaliser
from intentry.text.normalisation.rule_set import Rule, as_folded
from intentry.text.settings import TextSettings, ValueList
from intentry.text.terms import TermSettings
from intentry.text.tokens import TOKEN_PATTERN


@dataclass(frozen=True)
class LanguageSettings:
    language: str
    rules: list[Rule]
    token_pattern: str
    lists: dict[str, dict[str, str]]
    lists_apart: list[str]
    """The lists whose values are part of the request."""
    grammars: list[CompiledGrammar]
    library: CompiledGrammar | None
    terms: TermSettings

    @classmethod
    def from_settings(cls, settings: TextSettings, language: str) -> Self:
        from intentry.text.entities.grammars.sources import (  # a saved model needs no parser
            compile_library,
            compile_own,
        )

        switches = settings.entity_switches
        rules = [rule if rule.built_in else as_folded(rule, language) for rule in settings.rules_for(language)]
        normaliser = Normaliser(rules, language)

        def normalise(text: str) -> str:
            return normaliser.normalise(text).draft.text

        folders = built_in_grammars(settings, language)
        english, neutral = (tuple(name for name in folders if folders[name] == folder) for folder in ("en", "any"))
        used = [name for name in settings.grammars if switches.get(name, True)]
        lists = {name: values for name, values in sorted(settings.value_lists.items()) if switches.get(name, True)}
        return cls(
            language=language,
            rules=rules,
            token_pattern=TOKEN_PATTERN,
            lists={name: _phrases(values, normalise) for name, values in lists.items()},
            lists_apart=[name for name in lists if settings.values_apart.get(name)],
            grammars=compile_own(dict(sorted(settings.grammars.items())), used, language, normalise),
            library=compile_library(english, neutral) if folders else None,
            terms=TermSettings.of(settings.features, language),
        )

    def to_data(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "rules": [asdict(rule) for rule in self.rules],
            "token_pattern": self.token_pattern,
            "lists": self.lists,
            "lists_apart": self.lists_apart,
            "grammars": [vars(grammar) for grammar in self.grammars],
            "library": vars(self.library) if self.library else None,
            "terms": asdict(self.terms),
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            language=data["language"],
            rules=[Rule.from_data(rule) for rule in data["rules"]],
            token_pattern=data["token_pattern"],
            lists=dict(sorted(data["lists"].items())),
            lists_apart=list(data.get("lists_apart", ())),
            grammars=[CompiledGrammar.from_data(grammar) for grammar in data["grammars"]],
            library=CompiledGrammar.from_data(data["library"]) if data["library"] else None,
            terms=TermSettings(**data["terms"]),
        )


def built_in_grammars(settings: TextSettings, language: str) -> dict[str, str]:
    """Type -> folder of the library, for those in use. Another language gets an English one only if asked to."""
    from intentry.text.entities.grammars.sources import BUILT_IN_TYPES, library

    folders = {}
    for name in BUILT_IN_TYPES:
        switch = settings.entity_switches.get(name)
        if switch is False or name in settings.grammars:
            continue
        if name in library("en") and (language == "en" or (switch and name not in library("any"))):
            folders[name] = "en"
        elif name in library("any"):
            folders[name] = "any"
    return folders


def _phrases(values: ValueList, normalise: Callable[[str], str]) -> dict[str, str]:
    """A value's own name wins over another value's synonym."""
    tokeniser = regex.compile(TOKEN_PATTERN)
    forms = [(synonym, value) for value, synonyms in sorted(values.items()) for synonym in synonyms]
    forms += [(value, value) for value in sorted(values)]
    phrases = {" ".join(tokeniser.findall(normalise(form))): value.strip() for form, value in forms if value.strip()}
    phrases.pop("", None)
    return phrases
