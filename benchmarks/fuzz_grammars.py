"""Coverage-guided fuzzing of the readers of grammars, value lists and rules, and of the text that meets them.

Needs atheris, which is not among the project's dependencies:

    python -m benchmarks.fuzz_grammars -max_total_time=60

Anything but an `InputError` is a fault. The input that caused it is left in the current folder as `crash-…`.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["intentry"]):
    from intentry.core.errors import InputError
    from intentry.text.entities.grammars.recogniser import Recogniser
    from intentry.text.entities.grammars.sources import compile_own
    from intentry.text.entities.value_lists import parse_value_list, value_list_text
    from intentry.text.normalisation.normaliser import Normaliser
    from intentry.text.normalisation.rule_set import Rule
    from intentry.text.preprocessor import Preprocessor
    from intentry.text.settings import TextSettings

SEEDS = [
    '0<g> ::= <g> "a" | [b] {c} (d | /e+/){1,3} <h>* <date.date>; # x\n<h> ::= "" | ε',
    '0#JSGF V1.0;\ngrammar a.g;\nimport <g.*>;\npublic <g> = /1/ a* {t} | /2/ ("b" <g.h>)+ <NULL>;\n<h> = [c] <VOID>;',
    "0#ABNF 1.0;\nroot $g; meta 'a' is 'b';\n$g = /2/ a<0-3 /.5/> b!fr {!{t}!} | $<g.gram#h> $GARBAGE ();\n$h = \"c\";",
    '1value,synonyms\nNew York, "NYC; Big ""Apple"""\n# x\nb: c\td',
    "2(?P<x>a|b\\d{1,2})+(?<!c)\n\\1 \\g<x>\na b12 c",
    "3Uh I I wanna pay $1,250.50 on May 5th, twenty twenty at 7:30pm for 2 and a half hours [noise] a@b.co",
    "3double five oh P I N s w 1 a 1 a a +1 (202) 555-0191 quarter to one 31/12/1996 ann at gmail dot com 5k €",
]
PREPROCESSOR = Preprocessor.from_settings(TextSettings())


def grammar(text: str) -> None:
    [compiled] = compile_own({"g": text}, ["g"], "en", str.lower)
    Recogniser(compiled).find(["a", "b", "c", "d", "ab1", "a", "a"])


def value_list(text: str) -> None:
    values = parse_value_list("list", text)
    assert parse_value_list("list", value_list_text(values)) == values


def rule(text: str) -> None:
    pattern, replacement, utterance, *_ = [*text.split("\n"), "", ""]
    draft, _ = Normaliser([Rule("r", pattern, replacement, whole_words=len(text) % 2 == 0)], "en").normalise(utterance)
    draft.original_span(0, len(draft.text))


def utterance(text: str) -> None:
    try:
        processed = PREPROCESSOR.process(text)
    except InputError as error:
        raise AssertionError("the built-in rules refused a text") from error
    assert all(entity.text == text[entity.start : entity.end] != "" for entity in processed.entities)
    assert PREPROCESSOR.process(processed.normalised).normalised == processed.normalised


def run_one(data: bytes) -> None:
    """The first byte chooses the target."""
    with suppress(InputError):
        (grammar, value_list, rule, utterance)[data[0] % 4 if data else 0](data[1:].decode(errors="ignore"))


def main() -> None:
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_text(seed, encoding="utf-8")
        atheris.Setup([*sys.argv, "-max_len=300", "-timeout=30", corpus], run_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
