"""Turns parsed grammars into productions, following references from one grammar to another."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from itertools import count

from intentry.text.entities.grammars.compiled import CompiledGrammar, Role, Start, Symbol, rules_that_can_end
from intentry.text.entities.grammars.syntax import (
    Choice,
    Node,
    ParsedGrammar,
    Repeat,
    RuleReference,
    WordPattern,
    Words,
)
from intentry.text.patterns import SourceError, compile_pattern

Spellings = Callable[[str], list[list[str]]]
"""The ways in which a terminal may appear in a text, each as a list of symbols."""

_SPECIAL_RULES: tuple[Role, ...] = ("except", "cue", "cued")
_MAX_SYMBOLS = 1_000_000
_MAX_PATTERNS = 500


def compile_grammars(
    name: str, chosen: Sequence[ParsedGrammar], known: Mapping[str, ParsedGrammar], spellings: Spellings
) -> CompiledGrammar:
    """One set of productions for the `chosen` grammars, which may refer to any that is `known`."""
    compiler = _Compiler(known, spellings)
    starts = []
    for grammar in chosen:
        for rule in grammar.rules:  # all of them, so that a mistake in an unused rule is reported too
            compiler.rule_number(grammar, rule)
        starts += [
            Start(compiler.rule_number(grammar, rule), *kind) for rule, kind in _starts(grammar, compiler).items()
        ]
    compiler.finish()
    can_end = rules_that_can_end(compiler.productions, with_terminals=True)
    if not any(start.rule in can_end for start in starts):
        raise SourceError(name, 1, 1, "it can match nothing. Give each recursive rule an alternative that ends it.")
    glues = all(grammar.notation == "bnf" for grammar in chosen)
    return CompiledGrammar(name, compiler.productions, starts, glues, compiler.spaces)


def _starts(grammar: ParsedGrammar, compiler: "_Compiler") -> dict[str, tuple[str, Role]]:
    """A lone start rule gives entities the grammar's name; several give them their own."""
    if grammar.notation == "bnf":
        special = {str(role): (grammar.name, role) for role in _SPECIAL_RULES if role in grammar.rules}
        first = next((rule for rule in grammar.rules if rule not in special), None)
        return special if first is None else {first: (grammar.name, "match"), **special}
    if grammar.root:
        return {compiler.resolve(grammar, grammar.root)[1]: (grammar.name, "match")}
    if not grammar.public:
        raise SourceError(
            grammar.name, 1, 1, "no rule is public, so it finds nothing. Put 'public' before its main rule."
        )
    return {rule: (rule if len(grammar.public) > 1 else grammar.name, "match") for rule in grammar.public}


class _Compiler:
    def __init__(self, known: Mapping[str, ParsedGrammar], spellings: Spellings) -> None:
        self.productions: list[tuple[int, list[Symbol]]] = []
        self.spaces = False
        self._known, self._spellings = known, spellings
        self._numbers = count()
        self._named: dict[Choice, int] = {}
        self._waiting: list[tuple[int, ParsedGrammar, Choice | Repeat]] = []
        self._patterns: set[str] = set()
        self._size = 0

    def rule_number(self, grammar: ParsedGrammar, rule: str) -> int:
        if (body := grammar.rules[rule]) not in self._named:
            self._named[body] = self._later(grammar, body)
        return self._named[body]

    def finish(self) -> None:
        for number, grammar, node in self._waiting:  # grows as it is read, in place of recursion
            if isinstance(node, Choice):
                bodies = [[s for item in option for s in self._symbols(grammar, item)] for option in node.options]
            else:
                bodies = self._repeats(number, self._symbols(grammar, node.item), node)
            self._add(number, bodies)
            if self._size > _MAX_SYMBOLS:
                raise SourceError(grammar.name, 1, 1, "it is too large. Use fewer repeats, or a value list.")

    def resolve(self, grammar: ParsedGrammar, reference: RuleReference) -> tuple[ParsedGrammar, str]:
        if grammar.notation == "bnf" and "." in reference.rule and reference.rule not in grammar.rules:
            home_name, _, rule = reference.rule.rpartition(".")
            reference = RuleReference(rule, home_name, reference.at)
        rule = reference.rule
        if reference.grammar:
            homes = [self._grammar(grammar, reference)]
            rule = rule or (homes[0].root.rule if homes[0].root else "")
        else:
            imports = [] if rule in grammar.rules else [i for i in grammar.imports if i.rule in (rule, "*")]
            homes = [grammar, *(self._grammar(grammar, imported) for imported in imports)]
        for home in homes:
            if rule in home.rules:
                if home is grammar or home.exports(rule):
                    return home, rule
                raise _error(grammar, reference, f"{reference.at} is private to {home.name}. Make it public there.")
        near = get_close_matches(rule[:100], list(homes[0].rules)[:1000], n=1)
        remedy = f"Did you mean {near[0]}?" if near else "Add a rule for it."
        raise _error(grammar, reference, f"{reference.at} is not defined. {remedy}")

    def _grammar(self, within: ParsedGrammar, reference: RuleReference) -> ParsedGrammar:
        wanted = {reference.grammar.casefold(), reference.grammar.rpartition(".")[2].casefold()}
        for grammar in (within, *self._known.values()):
            if wanted & {grammar.name.casefold(), grammar.declared_name.rpartition(".")[2].casefold()} - {""}:
                return grammar
        raise _error(within, reference, f"there is no grammar {reference.grammar!r}. Add its file too.")

    def _symbols(self, grammar: ParsedGrammar, node: Node) -> Sequence[Symbol]:
        if isinstance(node, RuleReference):
            return [self.rule_number(*self.resolve(grammar, node))]
        if isinstance(node, WordPattern):
            self._patterns.add(node.pattern)
            if len(self._patterns) > _MAX_PATTERNS:
                raise SourceError(grammar.name, 1, 1, f"it has over {_MAX_PATTERNS} patterns. Join some with |.")
            try:
                compile_pattern(node.pattern, grammar.name)
            except SourceError as error:
                line, column = (node.at.line, node.at.column) if node.at else (1, 1)
                raise SourceError(grammar.name, line or 1, (column or 1) + error.column, error.cause) from None
            return [f"/{node.pattern}/"]
        if isinstance(node, Words):
            self.spaces |= node.text.isspace()
            spellings = self._spellings(node.text)
            return spellings[0] if len(spellings) == 1 else [self._add(next(self._numbers), spellings)]
        return [self._later(grammar, node)]

    def _repeats(self, number: int, item: Sequence[Symbol], repeat: Repeat) -> list[list[Symbol]]:
        once: list[Symbol] = list(item) if len(item) == 1 else [self._add(next(self._numbers), [item])]
        if repeat.most is None:
            return [once * repeat.least, [number, *once]]
        further: list[Symbol] = []
        for _ in range(repeat.most - repeat.least):
            further = [self._add(next(self._numbers), [[], once + further])]
        return [once * repeat.least + further]

    def _later(self, grammar: ParsedGrammar, node: Choice | Repeat) -> int:
        self._waiting.append((number := next(self._numbers), grammar, node))
        return number

    def _add(self, number: int, bodies: Sequence[Sequence[Symbol]]) -> int:
        self.productions += [(number, list(body)) for body in bodies]
        self._size += sum(len(body) + 1 for body in bodies)
        return number


def _error(grammar: ParsedGrammar, reference: RuleReference, cause: str) -> SourceError:
    return SourceError(grammar.name, reference.at.line or 1, reference.at.column or 1, cause)
