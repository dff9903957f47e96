"""`predict` and `try`."""

import json
import os
import select
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    FormatOption,
    SchedulerOption,
    TextColumnOption,
    print_table,
    printable,
    say,
    scheduled,
    suggest,
    tell,
)
from intentry.cli.model_options import ModelArgument, MovedEncoderOption, StrictnessOption, load_model
from intentry.cli.read_options import (
    ByConversationFlag,
    ConversationColumnOption,
    CustomerOption,
    HeaderOption,
    SheetOption,
    SpeakerColumnOption,
)
from intentry.cli.report_views import answer_words
from intentry.core.errors import InputError
from intentry.core.progress import step
from intentry.core.records import Record

if TYPE_CHECKING:
    from intentry.model.answer_lines import Line
    from intentry.model.detector import Detector
    from intentry.model.prediction import Evidence, Explanation

commands = typer.Typer()

_WORDS_SHOWN = 4
_NOTABLE_WEIGHT = 0.1
# JSON allows these unescaped, but some readers take them for line ends and a terminal obeys the rest.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


@commands.command()
def predict(
    model: ModelArgument,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Utterances in any readable format; - is standard input.")
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", help="An utterance, instead of a file. Repeatable.")
    ] = None,
    by_conversation: ByConversationFlag = False,
    allowed: Annotated[
        list[str] | None, typer.Option(metavar="INTENT", help="Answer only with the intents named so. Repeatable.")
    ] = None,
    strictness: StrictnessOption = None,
    encoder: MovedEncoderOption = None,
    text_column: TextColumnOption = None,
    id_column: Annotated[str | None, typer.Option(help="The column of ids to repeat.", show_default="id")] = None,
    conversation_column: ConversationColumnOption = None,
    sheet: SheetOption = None,
    header: HeaderOption = None,
    speaker_column: SpeakerColumnOption = None,
    customer: CustomerOption = None,
    format_: FormatOption = None,
    encoding: EncodingOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Detect the intents of utterances. It prints one JSON line for each, in order. Empty `intents` means out of scope.

    A line repeats its row's id and conversation. With --by-conversation, a line has a conversation's reasons.

    Example: intentry predict model --text "pay my bill and close the account"
    """
    if (file is None) == (texts is None):
        raise InputError("Give either a FILE of utterances (- for standard input) or --text.")
    from intentry.discover.requests.finder import named_conversations
    from intentry.formats import ReadOptions, stream, stream_by_file
    from intentry.model.answer_lines import conversation_lines, row_lines

    detector = load_model(model, strictness=strictness, encoder=encoder)
    options = ReadOptions(
        format=format_,
        encoding=encoding,
        text_column=text_column,
        id_column=id_column,
        conversation_column=conversation_column,
        sheet=sheet,
        header=header,
        speaker_column=speaker_column,
        customer=customer,
    )
    records = map(Record, texts or ()) if file is None else stream(file, options)
    bursts: Iterable[Iterator[Line]]
    if by_conversation:
        files = [records] if file is None else stream_by_file(file, options)
        bursts = [conversation_lines(detector, named_conversations(files), allowed)]
    else:
        is_live = file == "-" and not scheduler and _is_live_input()
        bursts = (row_lines(detector, burst, allowed) for burst in (_bursts(records) if is_live else [records]))
    # A bar would garble a person's typing, or answers that may end up on the same terminal.
    into_a_file = file not in (None, "-") and sys.stdout.seekable() and not sys.stdout.isatty()
    with scheduled(scheduler), step("Predicting") if into_a_file else nullcontext():
        for burst in bursts:
            for line in burst:
                sys.stdout.write(json.dumps(line, ensure_ascii=False).translate(_ESCAPES) + "\n")
            sys.stdout.flush()
    suggest("serve", model)


def _is_live_input() -> bool:
    """Whether standard input is a pipe or a terminal that can be asked if more has come. Windows cannot."""
    return os.name == "posix" and not sys.stdin.seekable()


def _bursts(records: Iterator[Record]) -> Iterator[Iterator[Record]]:
    """Cut the stream wherever the input pauses, so that a writer who waits for an answer gets it."""

    def until_a_pause(first: Record) -> Iterator[Record]:
        yield first
        while select.select([sys.stdin], [], [], 0)[0] and (record := next(records, None)) is not None:
            yield record

    return map(until_a_pause, records)


@commands.command("try")
def try_(
    model: ModelArgument,
    sentences: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Sentences to explain, instead of asking for them.")
    ] = None,
    strictness: StrictnessOption = None,
    encoder: MovedEncoderOption = None,
) -> None:
    """Type sentences, and see each answer with the words and entities that drove it.

    Example: intentry try model
    """
    detector = load_model(model, strictness=strictness, encoder=encoder)
    for sentence in sentences or _typed_sentences():
        try:
            _show_explanation(detector, detector.explain(sentence))
        except InputError as error:
            if sentences:
                raise
            tell(str(error), "red")
    suggest("serve", model)


def _typed_sentences() -> Iterator[str]:
    if not sys.stdin.isatty():
        yield from filter(None, map(str.strip, sys.stdin))
        return
    with suppress(ImportError):
        import_module("readline")  # gives `input` editing and history; Windows has its own
    tell("Type a sentence and press Enter. An empty line ends.")
    with suppress(EOFError, KeyboardInterrupt):
        yield from iter(lambda: input("> ").strip(), "")


def _show_explanation(detector: "Detector", explanation: "Explanation") -> None:
    prediction = explanation.prediction
    strictness = detector.intent_strictness.get(prediction.best, detector.strictness)
    short = "" if prediction.intents else f": the best intent has {prediction.confidence:.2f} and needs {strictness:g}"
    say(printable(answer_words(prediction.intents) + short), "bold green" if prediction.intents else "bold yellow")
    for intent, span in prediction.spans.items():
        if span.text != prediction.text.strip():
            say(printable(f'{intent} comes from "{span.text}"'))
    if prediction.ambiguous:
        say(printable(f"Ambiguous: it could mean {' or '.join(prediction.ambiguous)}."), "yellow")
    rows = []
    for intent, probability in prediction.scores.items():
        evidence = explanation.evidence.get(intent, ())
        in_favour = [each for each in evidence if each.weight >= _NOTABLE_WEIGHT]
        against = [each for each in reversed(evidence) if each.weight <= -_NOTABLE_WEIGHT]
        rows.append((intent, probability, _words(in_favour), _words(against)))
    print_table(["Intent", "Probability", "For", "Against"], rows)
    if prediction.entities:
        found = (f"{entity.type} = {entity.value} ({entity.text})" for entity in prediction.entities)
        say(printable(f"Entities: {', '.join(found)}"))
    say()


def _words(evidence: list["Evidence"]) -> str:
    return ", ".join(
        f"{each.text}{f' <{each.entity}>' if each.entity else ''} {each.weight:+.1f}"
        for each in evidence[:_WORDS_SHOWN]
    )
