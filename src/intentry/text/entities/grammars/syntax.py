"""Reads the text of a grammar, in any of three notations, into one kind of tree."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import regex
from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from intentry.text.patterns import SourceError

Notation = Literal["bnf", "jsgf", "srgs"]
MAX_GRAMMAR_LENGTH = 1_000_000
MAX_REPEAT = 200

_GARBAGE_WORDS = 5
_COMMENT = regex.compile(r"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)")
_RULE_SHAPES = {
    "bnf": '<name> ::= "word" | <other>',
    "jsgf": "<name> = word | <other>;",
    "srgs": "$name = word | $other;",
}
_CLOSERS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}"}


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class WordPattern:
    pattern: str
    at: Token | None = None


@dataclass(frozen=True)
class RuleReference:
    rule: str
    """Empty for the root of `grammar`."""
    grammar: str
    """Empty for the grammar in which it stands, or one that this imports."""
    at: Token


@dataclass(frozen=True, eq=False)
class Choice:
    options: "list[list[Node]]"


@dataclass(frozen=True, eq=False)
class Repeat:
    item: "Node"
    least: int
    most: int | None


Node = Words | WordPattern | RuleReference | Choice | Repeat


@dataclass
class ParsedGrammar:
    name: str
    notation: Notation
    rules: dict[str, Choice] = field(default_factory=dict)
    public: list[str] = field(default_factory=list)
    root: RuleReference | None = None
    imports: list[RuleReference] = field(default_factory=list)
    declared_name: str = ""

    def exports(self, rule: str) -> bool:
        return self.notation == "bnf" or rule in self.public or (self.root is not None and self.root.rule == rule)


def parse_grammar(name: str, text: str) -> ParsedGrammar:
    if len(text) > MAX_GRAMMAR_LENGTH:
        raise SourceError(
            name, 1, 1, f"it has over {MAX_GRAMMAR_LENGTH:,} characters. Use a value list for long lists."
        )
    text = regex.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    grammar = ParsedGrammar(name, _notation(name, text))
    try:
        _Builder(grammar).build(_parser(grammar.notation).parse(text))
    except UnexpectedCharacters as error:
        raise SourceError(name, error.line, error.column, _stray(error.char, grammar.notation)) from None
    except UnexpectedToken as error:
        raise _misplaced(grammar, error) from None
    if not grammar.rules:
        raise SourceError(name, 1, 1, f"there is no rule. Write one as {_RULE_SHAPES[grammar.notation]}")
    return grammar


def _notation(name: str, text: str) -> Notation:
    """JSGF and SRGS share a file ending and sometimes lack their header, so the content decides."""
    start = _COMMENT.sub("", text).lstrip()
    if start.startswith(("<?xml", "<grammar ")):
        raise SourceError(name, 1, 1, "this is the XML form of SRGS. Convert it to the ABNF form.")
    if regex.match(r"(?i)#\s*JSGF\s+v?\d", start):
        return "jsgf"
    if regex.match(r"(?i)#\s*ABNF\s+\d", start):
        return "srgs"
    if "::=" in start:
        return "bnf"
    if regex.search(r"\$[\w.-]++\s*+=", start):
        return "srgs"
    return "jsgf" if regex.search(r">\s*+=", start) and ";" in start else "bnf"


@cache
def _parser(notation: Notation) -> Lark:
    source = (files("intentry.text.entities.grammars") / "notations" / f"{notation}.lark").read_text(encoding="utf-8")
    return Lark(source, parser="lalr", maybe_placeholders=False)


class _Builder:
    """Each method answers to a rule of the same name in notations/*.lark."""

    def __init__(self, grammar: ParsedGrammar) -> None:
        self._grammar = grammar

    def build(self, tree: Any) -> None:
        # Bottom-up without recursion, so that no depth of brackets can overflow the stack.
        built: dict[int, Any] = {}
        for node in tree.iter_subtrees():
            built[id(node)] = getattr(self, node.data)(*(built.get(id(child), child) for child in node.children))

    def start(self, *_: object) -> None:
        pass

    def rule(self, head: Token, body: Choice) -> None:
        name = regex.findall(r"<([^>]*)>|\$([\w.-]+)", head)[0]
        self._define("".join(name).strip(), head, body)

    def _define(self, name: str, head: Token, body: Choice) -> None:
        grammar = self._grammar
        if name in grammar.rules:
            if grammar.notation != "bnf":
                raise self._error(head, f"the rule {name} is defined twice. Join the two with |, or rename one.")
            body = Choice(grammar.rules[name].options + body.options)
        grammar.rules[name] = body
        if head.startswith("public"):
            grammar.public.append(name)

    def choice(self, *options: list[Node]) -> Choice:
        return Choice(list(options))

    def sequence(self, *items: Node) -> list[Node]:
        return list(items)

    def nothing(self, *_: Token) -> Choice:
        return Choice([[]])

    def optional(self, item: Node) -> Repeat:
        return Repeat(item, 0, 1)

    def any_number(self, item: Node) -> Repeat:
        return Repeat(item, 0, None)

    def repeat(self, item: Node, times: Token) -> Repeat:
        if times in ("*", "+", "?"):
            return Repeat(item, int(times == "+"), 1 if times == "?" else None)
        [(first, open_ended, last), *_] = regex.findall(r"([0-9]+)\s*([-,]?)\s*([0-9]*)", times)
        if any(len(count) > 9 or int(count or 0) > MAX_REPEAT for count in (first, last)):
            raise self._error(times, f"a repeat may count to {MAX_REPEAT} at most. Leave its upper end open instead.")
        least, most = int(first), int(last) if last else None if open_ended else int(first)
        if most is not None and most < least:
            raise self._error(times, f"the repeat runs from {least} down to {most}. Put the smaller number first.")
        return Repeat(item, least, most)

    def word(self, token: Token) -> Words:
        return Words(str(token))

    def quoted(self, token: Token) -> Words:
        inner = token[1:-1]
        if self._grammar.notation == "srgs":
            return Words(inner)
        return Words(regex.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], inner))

    def pattern(self, token: Token) -> WordPattern:
        return WordPattern(token[1:-1], token)

    def reference(self, token: Token) -> Node:
        notation = self._grammar.notation
        name = token.removeprefix("$").strip("<>").strip()
        if notation != "bnf" and name in ("NULL", "VOID"):
            return Choice([[]] if name == "NULL" else [])
        if notation == "srgs" and name == "GARBAGE":
            return Repeat(WordPattern(".+"), 0, _GARBAGE_WORDS)
        if notation == "jsgf":
            grammar, _, rule = name.rpartition(".")
            return RuleReference(rule, grammar, token)
        if token.startswith("$<"):
            address, _, rule = name.partition(">")[0].partition("#")
            return RuleReference(rule, regex.sub(r"^.*/|\.\w+$", "", address), token)
        return RuleReference(name, "", token)

    def root(self, token: Token) -> None:
        self._grammar.root = RuleReference(token[1:], "", token)

    def grammar_name(self, token: Token) -> None:
        self._grammar.declared_name = str(token)

    def imported(self, token: Token) -> None:
        grammar, _, rule = token.strip("<>").strip().rpartition(".")
        self._grammar.imports.append(RuleReference(rule, grammar, token))

    def _error(self, at: Token, cause: str) -> SourceError:
        return SourceError(self._grammar.name, at.line or 1, at.column or 1, cause)


def _stray(character: str, notation: Notation) -> str:
    if character in "\"'“”‘’":
        return f"the quote {character} is not closed on its line. Close it with the same kind of quote."
    if character in "<{/":
        closer = {"<": ">", "{": "}", "/": "/"}[character]
        return f"this {character} has no matching {closer}. Close it, or put it in quotes if it is text."
    if character == "=" and notation != "bnf":
        return "a ; is missing before this rule. End each rule with one."
    if character in "*+?" and notation == "srgs":
        return f"{character} is reserved in SRGS. Write a repeat as <0->, <1-> or <0-1>."
    return f"{character!r} cannot stand here. Put it in quotes if it is text."


def _misplaced(grammar: ParsedGrammar, error: UnexpectedToken) -> SourceError:
    token, expected = error.token, error.accepts or error.expected
    ended = token.type == "$END"
    found = "the end" if ended else repr(token.strip()[:40])
    if closer := next((mark for name, mark in _CLOSERS.items() if name in expected), None):
        cause = f"a bracket is still open at {found}. Close it with {closer}."
    elif "SEMICOLON" in expected and (ended or token.type == "HEAD"):
        cause = f"a ; is missing before {found}. End each rule and declaration with one."
    elif token in ("*", "+", "?") and grammar.notation == "srgs":
        cause = _stray(token, "srgs")
    elif token in _CLOSERS.values():
        cause = f"{found} closes no bracket, or an empty one. Remove it, or put it in quotes if it is text."
    elif "HEAD" in expected and "VBAR" not in expected:
        cause = f"a rule should start at {found}. Write it as {_RULE_SHAPES[grammar.notation]}"
    else:
        cause = f"a word or a rule's name should stand before {found}. Add one, or remove what is left over."
    line, column = (token.end_line, token.end_column) if ended else (token.line, token.column)
    return SourceError(grammar.name, line or 1, column or 1, cause)
