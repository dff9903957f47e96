"""`train` and `runs`."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intentry.cli.common import (
    EncoderOption,
    EncodingOption,
    FormatOption,
    JsonFlag,
    LabelColumnOption,
    ProjectArgument,
    SchedulerOption,
    TextColumnOption,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    scheduled,
    suggest,
    tell,
)
from intentry.cli.model_options import ROWS_SHOWN, LanguageOption, LimitOption, LogOption
from intentry.cli.report_views import (
    percent,
    show_comparison,
    show_figures,
    show_findings,
    show_log_shares,
    show_routing,
    show_weak_points,
)
from intentry.core.errors import InputError
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.model.detector import Detector
    from intentry.model.evaluation.log_shares import LogShares
    from intentry.model.evaluation.report import Report
    from intentry.project.learning.releases import Release
    from intentry.project.learning.runs import Run
    from intentry.project.project import Project

commands = typer.Typer()

_MUCH_LEFT = 0.25  # of the unlabelled log
_TOO_FEW = "There are too few examples to test on: an intent needs two that are worded differently."


@commands.command()
def train(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="A project, or labelled files and folders.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="MODEL", help="The folder to write the model to. A project keeps the run anyway."
        ),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="default, boostexter, or a paper's method such as hcpu-sl.")
    ] = "default",
    options: Annotated[
        list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A setting of the method. Repeatable.")
    ] = None,
    level: Annotated[str, typer.Option(metavar="intent|domain", help="Detect each intent, or each domain.")] = "intent",
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A log of the same traffic, which teaches what is out of scope. Repeatable."),
    ] = None,
    encoder: EncoderOption = None,
    bundle_encoder: Annotated[
        bool, typer.Option("--bundle-encoder", help="Copy the encoder into the model, for a machine with no network.")
    ] = False,
    strictness: Annotated[
        str | None,
        typer.Option(
            metavar="LEVEL",
            help="lenient, normal, strict, strictest, or a probability from 0 to 1.",
            show_default="as it was, or normal",
        ),
    ] = None,
    hold_out: Annotated[
        bool, typer.Option("--hold-out", help="Test on a part of the files too, as training on a project always does.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")] = 0,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    format_: FormatOption = None,
    encoding: EncodingOption = None,
    language: LanguageOption = None,
    scheduler: SchedulerOption = None,
    limit: LimitOption = ROWS_SHOWN // 2,
    as_json: JsonFlag = False,
) -> None:
    """Train a detector on a project, or straight from labelled files.

    On a project, it is first tested on labels held out from it, and the model then learns from them all.

    Example: intentry train calls.intentry -o model
    """
    from intentry.formats import ReadOptions
    from intentry.model.detector import fit
    from intentry.model.evaluation.log_shares import log_shares
    from intentry.model.evaluation.validation import Validation
    from intentry.model.folder import check_target
    from intentry.model.methods import encoder_for, make_method
    from intentry.model.strictness import parse_strictness
    from intentry.project.learning.labelled_files import examples_in, is_project, read_log

    if output:
        check_target(output)
    read_options = ReadOptions(format=format_, encoding=encoding, text_column=text_column, label_column=label_column)
    from_project = any(map(is_project, sources))
    if from_project and (len(sources) > 1 or label_column or language):
        raise InputError(
            "A project trains on its own labels, in its own language. Import the other files into it first, or give "
            "labelled files and no project."
        )
    if output is None and (bundle_encoder or not from_project):
        what = (
            "--bundle-encoder copies the encoder into the model's folder"
            if from_project
            else f"{sources[0]} is no project"
        )
        raise InputError(f"{what}, so say where to write the model.", options=["output"])
    chosen = dict(map(_method_option, options or ()))
    threshold = None if strictness is None else parse_strictness(strictness)
    make_method(method, chosen)
    settings: dict[str, Any] = {
        "unlabelled": read_log(unlabelled or (), read_options).elements(),
        "level": level,
        "encoder": encoder_for(method, encoder),
        "seed": seed,
    }
    with scheduled(scheduler):
        if from_project or output is None:
            settings |= {
                "method": method,
                "options": chosen,
                "strictness": strictness,
                "bundle_encoder": bundle_encoder,
            }
            _train_on_project(sources[0], output, settings, limit, as_json)
            return
        examples = examples_in(sources, read_options, language, **settings)
        detector = _as_strict_as(output, fit(examples, method, chosen), threshold)
        test = Validation(examples).score(detector) if hold_out else None
        shares = log_shares(detector, examples)
    if report := test and test.report():
        detector = detector.with_scores(report.recorded(detector.strictness))
    detector.save(output, bundle_encoder=bundle_encoder)
    info = detector.info
    if as_json:
        print_json({"model": output, "info": info, "report": report, "log_shares": shares})
    else:
        _say_trained(f"Wrote {output}", len(detector.intents), info.level, info.examples, info.unlabelled)
        _say_strictness(detector)
        show_log_shares(shares, limit)
        if report:
            show_routing(report.routing)
            say(report.caption)
            show_figures(report)
            show_findings(report, report.log, limit)
    if hold_out and not report:
        tell(_TOO_FEW)
    suggest("test", output, "FILE", why="to score it on labelled utterances that it has not seen")


def _as_strict_as(earlier: Path, detector: "Detector", strictness: float | None) -> "Detector":
    from intentry.model.folder import strictness_in

    level, own = strictness_in(earlier) or (detector.strictness, {})
    kept = {name: value for name, value in own.items() if name in detector.intents}
    return replace(detector, strictness=level if strictness is None else strictness, intent_strictness=kept)


def _train_on_project(location: str, output: Path | None, settings: dict[str, Any], limit: int, as_json: bool) -> None:
    with open_project(location) as project:
        run = project.train(output, **settings)
        if as_json:
            print_json(run)
        else:
            opening = f"Wrote {output}" if output else f"Kept run {run.id} in the project"
            _say_trained(opening, run.intents, run.level, run.examples, run.unlabelled)
            _show_briefly(run, limit)
        mistakes, suggestions = project.runs.mistakes(), project.suggestions.list()
        served = next((release.folder for release in project.releases.list()), "prod")
    shown = project.location
    suggest("runs", shown, run.id, why="for the whole report")
    if mistakes:
        suggest("mistakes", shown, why=f"for {counted(len(mistakes), 'doubtful label')}")
    if suggestions:
        suggest("suggestions", shown, why=f"for {counted(len(suggestions), 'missing label')}")
    if (shares := _telling_shares(run)) and shares.left >= _MUCH_LEFT:
        suggest("discover", shown, "--rejected", why="to see what it leaves")
    else:
        suggest(*(("try", output) if output else ("release", shown, "-o", served)))


@commands.command()
def runs(
    location: ProjectArgument,
    number: Annotated[int | None, typer.Argument(metavar="[RUN]", help="The run to report on.")] = None,
    log: LogOption = None,
    limit: LimitOption = ROWS_SHOWN,
    as_json: JsonFlag = False,
) -> None:
    """List a project's training runs, or report on one.

    Example: intentry runs calls.intentry 3 --log log.xlsx
    """
    from intentry.model.evaluation.report import Basis
    from intentry.report.log_file import check_log_path, write_log

    if log:
        check_log_path(log, inputs=[Path(location)])
    with open_project(location) as project:
        history, releases = project.runs.list(), project.releases.list()
        if log:
            basis = project.runs.get(number or (history[0].id if history else 1)).basis
            logs = {it: project.runs.log(number, traffic=it is not basis).rows for it in (Basis.TRAFFIC_SAMPLE, basis)}
            write_log(log, logs)
            tell(f"Wrote the test log of {counted(sum(map(len, logs.values())), 'utterance')} to {log}.")
        if as_json:
            print_json(history if number is None else project.runs.get(number))
        elif number is not None:
            _show_run(project, project.runs.get(number), limit)
        elif history:
            print_table(
                [
                    "Run",
                    "Model",
                    "When",
                    "Method",
                    "Examples",
                    "Strictness",
                    "Routed rightly",
                    "Measured on",
                    "Against the run before",
                    "Released",
                ],
                [
                    (
                        run.id,
                        run.model,
                        time.strftime("%Y-%m-%d %H:%M", time.localtime(run.at)),
                        run.method,
                        run.examples,
                        "" if run.strictness is None else f"{run.strictness:g}",
                        run.headline and percent(run.headline.routing.right),
                        ((run.headline.basis if run.headline else run.basis) or "").replace("_", " "),
                        (run.verdict or "") + (f", {run.new_intents:,} new" if run.new_intents else ""),
                        _released([release for release in releases if release.run == run.id]),
                    )
                    for run in history
                ],
            )
        else:
            say("This project has not been trained yet.")
    if history and number is None:
        suggest("runs", project.location, history[0].id)
    else:
        suggest(*(("open", project.location) if history else ("train", project.location, "-o", "model")))


def _released(releases: Sequence["Release"]) -> str:
    if not releases:
        return ""
    when = "now" if any(release.current for release in releases) else "earlier"
    return when + (", forced" if any(release.overruled for release in releases) else "")


def _say_trained(opening: str, verifiers: int, level: str, examples: int, unlabelled: int) -> None:
    log = f" and {unlabelled:,} unlabelled" if unlabelled else ""
    say(f"{opening}: {counted(verifiers, level)}, learnt from {counted(examples, 'labelled utterance')}{log}.")


def _say_strictness(of: "Detector | Run") -> None:
    from intentry.model.strictness import strictness_words

    say(printable(f"Its strictness is {strictness_words(of.strictness, of.intent_strictness)}."))


def _telling_shares(run: "Run") -> "LogShares | None":
    """Where nearly all is labelled, the rest is the hard cases, and says little about the log."""
    return run.log_shares if 10 * run.unlabelled >= run.examples else None


def _show_briefly(run: "Run", limit: int) -> None:
    """One score, and what to fix. The sample gives the real score, but the labelled rows show better what to fix."""
    from intentry.model.strictness import LEVELS

    if run.strictness != LEVELS["normal"] or run.intent_strictness:
        _say_strictness(run)
    show_log_shares(_telling_shares(run), limit)
    if not (leading := run.leading or run.report):
        say(_TOO_FEW)
        return
    _show_score(leading)
    if change := run.change if leading is run.report else run.traffic_change:
        say()
        show_comparison(change, f"run {run.id - 1}", f"run {run.id}", None)
    if run.report:
        if run.report is not leading:
            say(f"\n{run.report.caption}")
        show_weak_points(run.report, limit)


def _show_run(project: "Project", run: "Run", limit: int) -> None:
    if run.model:
        say(f"Run {run.id}'s answers carry the id {run.model}.")
    _say_strictness(run)
    show_log_shares(run.log_shares, limit)
    if run.headline is None and run.report is None:
        say(_TOO_FEW)
    parts = [(run.report, run.change, False), (run.traffic, run.traffic_change, True)]
    for report, change, is_traffic in sorted(parts, key=lambda part: part[0] is not run.leading):
        if report is None:
            continue
        _show_score(report)
        if report.basis != "draft":
            show_figures(report)
        log = project.runs.log(run.id, traffic=is_traffic).rows if project.runs.has_log(run.id) else []
        show_findings(report, log, limit)
        if change:
            say()
            show_comparison(change, f"run {run.id - 1}", f"run {run.id}", limit)


def _show_score(report: "Report") -> None:
    say()
    if report.basis == "draft":
        say(f"It agrees with the draft on {percent(report.routing.right)}. That is not its accuracy.", "bold")
    else:
        show_routing(report.routing)
    say(report.caption)


def _method_option(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--option takes NAME=VALUE, such as rounds=500, and not {text!r}.")
    name = name.strip().replace("-", "_")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
