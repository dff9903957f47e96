import csv
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from intentry.core.errors import InputError
from intentry.text.entities.grammars import recogniser
from intentry.text.entities.grammars.compiled import CompiledGrammar, Start
from intentry.text.entities.grammars.compiler import compile_grammars
from intentry.text.entities.grammars.recogniser import Recogniser
from intentry.text.entities.grammars.syntax import parse_grammar
from intentry.text.patterns import SourceError
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

LETTERS = " | ".join(f"'{letter}'" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def finder(grammar, **others):
    preprocessor = Preprocessor.from_settings(TextSettings(grammars={"g": grammar, **others}))
    return lambda text: [entity.text for entity in preprocessor.process(text).entities if entity.type == "g"]


def sentences(grammar, longest):
    """Every sentence up to a length, by applying all productions until nothing new appears."""
    derived = {rule: set() for rule, _ in grammar.productions}
    size = -1
    while size < (size := sum(map(len, derived.values()))):
        for rule, body in grammar.productions:
            partial = {()}
            for symbol in body:
                endings = derived.get(symbol, ()) if isinstance(symbol, int) else [(symbol,)]
                partial = {a + b for a in partial for b in endings if len(a + b) <= longest}
            derived[rule] |= partial
    return set().union(*(derived.get(start.rule, ()) for start in grammar.starts)) - {()}


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 2), st.lists(st.sampled_from([0, 1, 2, "a", "b"]), max_size=3)), max_size=8))
def test_the_recogniser_finds_what_expanding_the_grammar_by_hand_finds(productions):
    grammar = CompiledGrammar("g", productions, [Start(0, "g", "match")], glues=False, spaces=False)
    language, find = sentences(grammar, 5), Recogniser(grammar).find
    assume(language)
    for text in product("ab", repeat=5):
        expected = {(first, end) for first in range(5) for end in range(first + 1, 6) if text[first:end] in language}
        assert {(match.first, match.end) for match in find(text)} == expected


@pytest.mark.parametrize(
    "grammar",
    [
        '<g> ::= <g> "and" <fruit> | <fruit> <nothing>\n<fruit> ::= apple | "blood orange"\n<nothing> ::= ""',
        "# fruit\r\n<g> ::= <f> { and <f> } ; a comment\r\n<f> ::= 'apple'\r\n<f> ::= “blood orange”",
        "<g> ::= <f> (and <f>){0,5}; <f> ::= /app(le)/ | blood orange | ε <f>;",
        "\ufeff#JSGF v1.0 UTF-8 en;\ngrammar a.g; /* ; */ public <g> = <f> (and <f>)* {a;\\}b};\n"
        '<f> = /2.5/ apple <NULL> | /1/ "blood orange" | /1/ <VOID> pear;',
        "public <g> = <f> [and <g>]; // no header\n<f> = apple | blood orange;",
        "#ABNF 1.0;\nlanguage en-US; tag-format <a/b;c>; meta 'k' is 'v;w'; root $g;\n"
        '$g = $f (and $f)<0- /0.6/> {!{ } ; }!}; private $f = /2/ apple!fr-CA () | "blood  orange" $NULL | pear $VOID;',
    ],
)
def test_each_notation_matches_anywhere_and_longest_first(grammar):
    assert finder(grammar)("A pear, an Apple and, uh, blood orange and apple and") == [
        "Apple and, uh, blood orange and apple"
    ]


@pytest.mark.parametrize("text", ["AC1234", "ac 12 34", "A C one two three four", "a c twelve thirty-four", "AC-1234"])
def test_a_grammar_of_characters_matches_written_and_spoken_forms(text):
    find = finder('<account> ::= "A" "C" ["-"] <d> <d> <d> <d>\n<d> ::= 0|1|2|3|4|5|6|7|8|9')
    assert find(f"it is {text}, not AC12345 or MAC1234") == [text]


def test_a_grammar_of_number_words_matches_though_they_become_digits():
    find = finder("public <g> = gate [twenty] (one | two) | exit twenty;")
    assert find("gate twenty two, gate 2 or exit twenty one") == ["gate twenty two", "gate 2"]


def test_a_run_of_letters_does_not_swallow_the_sentence():
    assert finder(f"<g> ::= <l>+ /\\d+/\n<l> ::= {LETTERS}")("my reference is ab 123") == ["ab 123"]


def test_a_grammar_may_use_another_or_a_built_in_one():
    assert finder('<g> ::= "due" <date.date>')("it is due May 5th") == ["due May 5th"]
    assert finder("import <p.h.*>; public <g> = <hi> there;", h="public <hi> = hello;")("hello there") == [
        "hello there"
    ]


@pytest.mark.parametrize(
    ("grammar", "line", "column", "cause"),
    [
        ("<g> ::= a\n  | <digt>\n<digit> ::= 1", 2, 5, "not defined. Did you mean digit"),
        ('<g> ::= "a', 1, 9, "not closed"),
        ("<g> ::= (a | b\n<h> ::= c", 2, 1, r"still open .* Close it with \)"),
        ("<g> ::= a ]", 1, 11, "closes no bracket"),
        ("<g> ::= /a(b/", 1, 13, r"missing \)"),
        ("<g> ::= a{3,2}", 1, 10, "smaller number first"),
        ("g ::= a", 1, 1, "a rule should start"),
        ("<g> ::= <g> a", 1, 1, "can match nothing"),
        ("", 1, 1, "no rule"),
        ("#JSGF V1.0;\npublic <g> = a\n<h> = b;", 3, 5, "; is missing"),
        ("#JSGF V1.0;\n<g> = a;", 1, 1, "no rule is public"),
        ("#JSGF V1.0;\nimport <x.y>;\npublic <g> = <y>;", 2, 8, "no grammar 'x'"),
        ("#ABNF 1.0;\npublic $g = a*;", 2, 14, "reserved"),
        ("#ABNF 1.0;\npublic $g = ;", 2, 13, "should stand before"),
        ("#ABNF 1.0;\npublic $g = a;\n$g = b;", 3, 1, "defined twice"),
        ("#ABNF 1.0;\npublic $g = a<1-99999>;", 2, 14, "200 at most"),
        ("#ABNF 1.0;\npublic $g = $<http://example.com/x.gram#y>;", 2, 13, "no grammar 'x'"),
        ("<?xml version='1.0'?><grammar/>", 1, 1, "XML form"),
    ],
)
def test_a_mistake_gets_its_line_its_column_and_the_cause(grammar, line, column, cause):
    with pytest.raises(SourceError, match=cause) as raised:
        finder(grammar)
    assert (raised.value.source, raised.value.line, raised.value.column) == ("g", line, column)


def test_deep_brackets_and_nested_repeats_stay_small():
    assert finder("<g> ::= " + "(" * 3000 + "deep" + ")" * 3000)("deep") == ["deep"]
    assert finder("public $g = ((go<1-200>)<1-200>)<1-200>;")("go go go") == ["go go go"]


def test_a_hopelessly_ambiguous_grammar_is_stopped(monkeypatch):
    monkeypatch.setattr(recogniser, "_SECONDS_PER_UTTERANCE", 0.01)
    with pytest.raises(InputError, match="'g' takes too long"):
        finder("<g> ::= <g> <g> <g> | <g> <g> | z")("z" * 200)


def test_the_sample_grammars_accept_the_languages_counted_for_them(shared):
    with (shared / "formats" / "expected.csv").open(encoding="utf-8") as file:
        expected = {row["file"]: row for row in csv.DictReader(file)}
    files = ["bnf/postal_address.bnf", *(f"jsgf/{name}.gram" for name in ("goforward", "polite", "test"))]
    files += [f"srgs_abnf/{name}.gram" for name in ("politeness", "example-1", "abnf-precedence")]
    samples = [expected[name] for name in files]
    paths = [shared / "formats" / row["file"] for row in samples]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    parsed = {name: parse_grammar(name, text) for name, text in texts.items()}
    for row, name in zip(samples, texts, strict=True):
        grammar = compile_grammars(name, [parsed[name]], parsed, lambda terminal: [terminal.split()])
        assert len(grammar.starts) == int(row["intents"])
        if name == "postal_address":  # even its shortest sentences are too many to list
            language = {f"J. {'Ann' * n}LeeSr.;12 High Street4;Little Rock,AR72201;" for n in (1, 2, 9)}
        elif row["utterances"] == "inf":
            language = {" ".join(words) for words in sentences(grammar, 4)}
            assert len(sentences(grammar, 5)) > len(language)
        else:
            language = {" ".join(words) for words in sentences(grammar, 20)}
            assert len(language) == int(row["utterances"])
        switches = {other: other == name for other in texts}
        preprocessor = Preprocessor.from_settings(TextSettings(grammars=texts, entity_switches=switches))
        for sentence in language:
            assert preprocessor.process(sentence).tokens in {(f"<{start.type}>",) for start in grammar.starts}, sentence
