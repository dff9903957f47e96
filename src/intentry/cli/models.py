"""`info` and `strictness`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    JsonFlag,
    LabelColumnOption,
    TextColumnOption,
    print_json,
    print_table,
    say,
    suggest,
    tell,
)
from intentry.cli.model_options import ROWS_SHOWN, LimitOption, ModelArgument, MovedEncoderOption, load_model
from intentry.cli.report_views import figure_name, show_routing, show_table, show_trade_off
from intentry.core.errors import ConflictError, InputError
from intentry.core.wording import counted

commands = typer.Typer()


@commands.command()
def info(
    model: ModelArgument, limit: LimitOption = ROWS_SHOWN, encoder: MovedEncoderOption = None, as_json: JsonFlag = False
) -> None:
    """Show how a model was made: its settings, its data and its scores.

    Example: intentry info model --json
    """
    from intentry.model.folder import release_in
    from intentry.model.strictness import strictness_words

    detector = load_model(model, encoder=encoder)
    made, stamp = detector.info, release_in(model)
    if as_json:
        levels = {"strictness": detector.strictness, "intent_strictness": detector.intent_strictness}
        print_json(asdict(made) | levels | {"intents": detector.intents, "release": stamp})
    else:
        settings = {
            "Id": detector.id,
            "Release": stamp and f"{stamp.number}, of run {stamp.run}",
            "Method": " ".join([made.method, *(f"{name}={value}" for name, value in made.options.items())]),
            "Finds": counted(len(detector.intents), made.level),
            "Language": made.language,
            "Encoder": made.encoder + (f" (checksum {made.encoder_checksum[:12]})" if made.encoder_checksum else ""),
            "Strictness": strictness_words(detector.strictness, detector.intent_strictness),
            "Labelled utterances": f"{made.examples:,}, of which {made.out_of_scope:,} out of scope",
            "Unlabelled utterances": made.unlabelled,
            "Made by": f"Intentry {made.intentry_version}, seed {made.seed}",
        }
        print_table(["Setting", "Value"], (row for row in settings.items() if row[1] is not None))
        scores = list(made.scores.items())
        show_table("Scores when it was trained", ["Figure", "Value"], scores, lambda it: (figure_name(it[0]), it[1]), 0)
        fewest_first = sorted(made.examples_per_intent.items(), key=lambda item: item[1])
        show_table("Examples, fewest first", [made.level.capitalize(), "Utterances"], fewest_first, tuple, limit)
    suggest("show-rules" if made.method == "boostexter" else "try", model)


@commands.command()
def strictness(
    model: ModelArgument,
    level: Annotated[
        str | None,
        typer.Argument(metavar="[LEVEL]", help="lenient, normal, strict, strictest, or a probability from 0 to 1."),
    ] = None,
    intent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give LEVEL to this intent alone; 'default' takes it away.")
    ] = None,
    max_misroutes: Annotated[
        str | None,
        typer.Option(metavar="SHARE", help="Instead of a level: the most of --sample to misroute, as 2% or 0.02."),
    ] = None,
    sample: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Labelled traffic that the model never saw, to show the trade-off on."),
    ] = None,
    encoder: MovedEncoderOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Show or set how sure a model must be to route an utterance. Setting it needs no training.

    Example: intentry strictness model --max-misroutes 2% --sample traffic.csv
    """
    from intentry.formats import ReadOptions
    from intentry.model.folder import release_in
    from intentry.model.strictness import strictness_words
    from intentry.project.learning.labelled_files import records_to_test_on

    if max_misroutes is not None and (level is not None or sample is None):
        raise InputError("--max-misroutes needs --sample FILE to count misroutes on, and takes the place of a LEVEL.")
    if intent is not None and level is None:
        raise InputError(f"--intent needs a LEVEL to give {intent}: lenient, normal, strict, strictest, or 0 to 1.")
    detector = load_model(model, encoder=encoder)
    if level is not None:
        detector = detector.with_strictness(level, intent)
    if sample:
        read_options = ReadOptions(encoding=encoding, text_column=text_column, label_column=label_column)
        records = records_to_test_on(sample, read_options, detector)
        if max_misroutes is not None:
            detector = detector.with_max_misroutes(_share(max_misroutes), records)
        report = detector.test(records)
        show_routing(report.routing)
        show_trade_off(report.trade_off)
        if report.overlap:
            tell(f"The model was trained on {report.overlap:,} of these, so real traffic will fare worse.", "yellow")
        say()
    changed = level is not None or max_misroutes is not None
    if changed and (stamp := release_in(model)):
        flags = ["--strictness", level or f"{detector.strictness:g}", *(["--intent", intent] if intent else [])]
        command = shlex.join(["intentry", "release", "PROJECT", "-o", str(model), "--run", str(stamp.run), *flags])
        raise ConflictError(f"{model} holds a release, so it was left alone. Release it at that strictness: {command}")
    if changed:
        detector.save(model)
    words = strictness_words(detector.strictness, detector.intent_strictness)
    say(f"The strictness of {model} is {'now ' if changed else ''}{words}.")
    suggest("test", model, sample or "FILE")


def _share(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        return float(number) / (1 if number == text.strip() else 100)
    except ValueError:
        raise InputError(f"--max-misroutes takes a share such as 2% or 0.02, and not {text!r}.") from None
