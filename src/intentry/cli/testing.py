"""`test` and `compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import (
    EncodingOption,
    FormatOption,
    JsonFlag,
    LabelColumnOption,
    TextColumnOption,
    print_json,
    printable,
    say,
    suggest,
    tell,
)
from intentry.cli.model_options import (
    ROWS_SHOWN,
    LimitOption,
    LogOption,
    MovedEncoderOption,
    StrictnessOption,
    load_model,
)
from intentry.cli.read_options import ByConversationFlag, ConversationColumnOption, CustomerOption, SpeakerColumnOption
from intentry.cli.releases import show_objections
from intentry.cli.report_views import show_comparison, show_figures, show_findings, show_routing
from intentry.core.errors import InputError

commands = typer.Typer()

_TEST_FILE = "Labelled utterances. An empty label cell means out of scope."


@commands.command("test")
def test_(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A model's folder. Leave it out to score --predicted-column alone.")
    ],
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help=_TEST_FILE, show_default=False)] = None,
    predicted_column: Annotated[
        str | None, typer.Option(help="A column with another bot's answers, to score and compare with the model's.")
    ] = None,
    min_f1: Annotated[
        float | None, typer.Option(min=0, max=1, help="Exit with status 1 if micro-F1 is below this.")
    ] = None,
    by_conversation: ByConversationFlag = False,
    log: LogOption = None,
    limit: LimitOption = ROWS_SHOWN,
    strictness: StrictnessOption = None,
    encoder: MovedEncoderOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    conversation_column: ConversationColumnOption = None,
    speaker_column: SpeakerColumnOption = None,
    customer: CustomerOption = None,
    format_: FormatOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a model on a labelled file, and show what to fix.

    Example: intentry test model test.csv --log log.csv --min-f1 0.9
    """
    from intentry.discover.requests.finder import named_conversations
    from intentry.formats import ReadOptions
    from intentry.model.evaluation.comparison import compare
    from intentry.model.evaluation.conversations import ConversationTestSet
    from intentry.model.evaluation.testing import TestSet
    from intentry.project.learning.labelled_files import records_to_test_on
    from intentry.report.log_file import check_log_path, write_log

    if file is None and (predicted_column is None or model.is_dir()):
        raise InputError("Give a model and a labelled file to test it on: intentry test MODEL FILE")
    if log:
        check_log_path(log, inputs=[file or model])
    detectors = [load_model(model, strictness=strictness, encoder=encoder)] if file else []
    read_options = ReadOptions(
        format=format_,
        encoding=encoding,
        text_column=text_column,
        label_column=label_column,
        conversation_column=conversation_column,
        speaker_column=speaker_column,
        customer=customer,
    )
    records = records_to_test_on(file or model, read_options, *detectors)
    test_set = (
        ConversationTestSet(named_conversations([records]), *detectors)
        if by_conversation
        else TestSet(records, *detectors)
    )
    bot = test_set.score_column(predicted_column) if predicted_column else None
    scored = test_set.score(detectors[0]) if detectors else test_set.score_column(predicted_column or "")
    report, comparison = scored.report(), compare(bot, scored) if bot and detectors else None
    report = replace(report, caption=f"Tested on {test_set.extent}.")

    if as_json:
        against_bot = {"predicted_column": bot.report(), "comparison": comparison} if bot and comparison else {}
        print_json(vars(report) | against_bot)
    else:
        say(f"Tested on {test_set.extent}, {report.in_scope:,} of them in scope.")
        show_routing(report.routing)
        show_figures(report)
        show_findings(report, report.log, limit)
        if comparison:
            say()
            show_comparison(comparison, printable(predicted_column or ""), "the model", limit)
    if log:
        write_log(log, {report.basis: report.log})
        tell(f"Wrote the test log to {log}.")
    if min_f1 is not None and not report.micro_f1 >= min_f1:
        tell(f"Failed: micro-F1 is {report.micro_f1:.4f}, below --min-f1 {min_f1:g}.", "red")
        raise typer.Exit(1)
    suggest(*(("serve", model) if detectors else ("train", "SOURCE", "-o", "model")))


@commands.command()
def compare(
    before: Annotated[Path, typer.Argument(metavar="OLD_MODEL", help="The model to compare against.")],
    after: Annotated[Path, typer.Argument(metavar="NEW_MODEL", help="The model that might replace it.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_TEST_FILE)],
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with status 1 if the gate of `release` would stop NEW_MODEL.")
    ] = False,
    limit: LimitOption = ROWS_SHOWN,
    strictness: StrictnessOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    format_: FormatOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what one model answers better and worse than another, and whether that is more than noise.

    To compare a model with your present bot, use `test --predicted-column`.

    Example: intentry compare last-month model test.csv
    """
    from intentry.formats import ReadOptions
    from intentry.model.evaluation.comparison import compare
    from intentry.model.evaluation.regressions import objections_between
    from intentry.model.evaluation.testing import TestSet
    from intentry.project.learning.labelled_files import records_to_test_on

    old, new = load_model(before, strictness=strictness), load_model(after, strictness=strictness)
    if old.strictness != new.strictness:
        tell(
            f"Each model answers at its own strictness, {old.strictness:g} and {new.strictness:g}, as it would when "
            "served. --strictness compares them at one.",
            "yellow",
        )
    read_options = ReadOptions(format=format_, encoding=encoding, text_column=text_column, label_column=label_column)
    test_set = TestSet(records_to_test_on(file, read_options, old, new), old, new)
    tests = test_set.score(old), test_set.score(new)
    comparison, objections = compare(*tests), objections_between(*tests) if fail_if_worse else []
    if as_json:
        print_json(vars(comparison) | ({"objections": objections} if fail_if_worse else {}))
    else:
        show_comparison(comparison, printable(str(before)), printable(str(after)), limit)
        show_objections(objections, printable(str(before)), printable(str(after)), limit)
    if objections:
        tell(f"\nFailed: {after} is worse than {before}.", "red")
        raise typer.Exit(1)
    suggest("test", before if comparison.verdict == "worse" else after, file)
