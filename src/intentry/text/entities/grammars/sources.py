"""The built-in grammar files, and the way from a grammar's text to its productions."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files

import regex

from intentry.text.entities.grammars.compiled import CompiledGrammar
from intentry.text.entities.grammars.compiler import compile_grammars
from intentry.text.entities.grammars.syntax import ParsedGrammar, parse_grammar
from intentry.text.normalisation.folding import folded
from intentry.text.tokens import TOKEN_PATTERN

BUILT_IN_TYPES = (
    "email", "card_number", "date", "time", "money", "duration", "phone", "postcode", "identifier", "spelling", "number"
)  # fmt: skip
"""In order of precedence, for matches of the same length."""

_TOKEN = regex.compile(TOKEN_PATTERN)
_ATOM = regex.compile(r"[\p{L}\p{M}]+|\S")


@cache
def library(folder: str) -> dict[str, str]:
    """Type -> text of its grammar, for "en" or for "any" language."""
    paths = {
        name: files("intentry.text.entities.grammars") / "library" / folder / f"{name}.bnf" for name in BUILT_IN_TYPES
    }
    return {name: path.read_text(encoding="utf-8") for name, path in paths.items() if path.is_file()}


@cache
def compile_library(english: tuple[str, ...], neutral: tuple[str, ...]) -> CompiledGrammar:
    """The built-in grammars as one, so that a text is read once for all of them."""
    chosen = [_parsed("en" if name in english else "any")[name] for name in BUILT_IN_TYPES if name in english + neutral]
    compiled = compile_grammars("built-in", chosen, _built_ins(), lambda terminal: [_symbols(terminal)])
    return replace(compiled, glues=False)


def compile_own(
    texts: Mapping[str, str], used: Collection[str], language: str, normalise: Callable[[str], str]
) -> list[CompiledGrammar]:
    """A project's grammars. Each terminal matches as it is written and as the rules would rewrite it."""

    @cache
    def spellings(terminal: str) -> list[list[str]]:
        written, normalised = _symbols(folded(terminal, language)), _symbols(normalise(terminal))
        return [written, normalised] if normalised and normalised != written else [written]

    own = {name: parse_grammar(name, text) for name, text in texts.items()}
    known = own | {name: grammar for name, grammar in _built_ins().items() if name not in own}
    return [compile_grammars(name, [grammar], known, spellings) for name, grammar in own.items() if name in used]


def _symbols(terminal: str) -> list[str]:
    return [atom for token in _TOKEN.findall(terminal) for atom in _ATOM.findall(token)]


@cache
def _parsed(folder: str) -> dict[str, ParsedGrammar]:
    return {name: parse_grammar(name, text) for name, text in library(folder).items()}


def _built_ins() -> dict[str, ParsedGrammar]:
    written = {f"written-{name}": replace(grammar, name=f"written-{name}") for name, grammar in _parsed("any").items()}
    return _parsed("any") | _parsed("en") | written
