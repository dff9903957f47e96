"""Reports and comparisons as the terminal shows them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from intentry.cli.common import print_table, printable, say
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.model.evaluation.comparison import AnswerComparison, ChangedAnswer, FigureChange
    from intentry.model.evaluation.log_shares import LogShares
    from intentry.model.evaluation.report import LogRow, Report, Routing, TradeOff

Item = TypeVar("Item")

_PAIR_UTTERANCES = 2
_FIGURE_NAMES = {
    "routed_rightly": "Routed rightly",
    "accuracy": "Accuracy",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "slu_metric": "SLU metric",
}


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def answer_words(intents: Sequence[str]) -> str:
    return " + ".join(intents) or "(out of scope)"


def figure_name(key: str) -> str:
    return _FIGURE_NAMES.get(key, key.replace("_", " ").capitalize())


def show_routing(routing: "Routing") -> None:
    low, high = routing.interval
    unverified = f", led by an unverified intent {routing.unverified:.1%}" if routing.unverified else ""
    say(
        f"Routed rightly {routing.right:.1%} (95% interval {low:.1%} to {high:.1%}), "
        f"misrouted {routing.misrouted:.1%}, rejected {routing.rejected:.1%}{unverified}.",
        "bold",
    )


def show_figures(report: "Report") -> None:
    if report.accuracy is not None and report.accuracy_interval:
        low, high = report.accuracy_interval
        say(
            f"Accuracy {report.accuracy:.1%} ({low:.1%} to {high:.1%}): the top intent, "
            f"on {counted(report.in_scope, 'utterance')} in scope."
        )
    if report.slu_metric is not None and report.calibration_error is not None:
        say(f"SLU metric {report.slu_metric:.3f}. Calibration error {report.calibration_error:.3f}.")
    if report.overlap and report.basis == "test_set":
        say(
            f"Overlap: {report.overlap:,} of the {report.utterances:,} utterances were in the training data, "
            "which flatters these scores.",
            "yellow",
        )
    if unknown := report.unknown_intents:
        examples = ", ".join(list(unknown)[:3]) + (", …" if len(unknown) > 3 else "")
        say(
            f"The model lacks {counted(len(unknown), 'intent')} that {counted(sum(unknown.values()), 'label')} name "
            f"({printable(examples)}). They are misses in accuracy and F1, but rejecting them is routing rightly.",
            "yellow",
        )
    say()
    averages = [
        ("Micro", report.micro_precision, report.micro_recall, report.micro_f1),
        ("Macro", report.macro_precision, report.macro_recall, report.macro_f1),
    ]
    print_table(["Average", "Precision", "Recall", "F1"], averages)


def show_findings(report: "Report", log: Sequence["LogRow"], limit: int) -> None:
    """Everything below the figures. `limit` is the most rows of a table, or 0 for all."""
    if report.basis == "draft":  # its rows are the clearest cases, so only its errors say anything
        show_weak_points(report, limit)
    else:
        show_trade_off(report.trade_off)
        show_table(
            "Intents, worst first",
            ["Intent", "Utterances", "Precision", "Recall", "F1", "SLU metric"],
            report.intents,
            lambda score: (score.intent, score.support, score.precision, score.recall, score.f1, score.slu_metric),
            limit,
        )
        _show_confused_pairs(report, limit)
    header = ["SLU score", "Utterance", "Truth", "Answer", "Probabilities"]
    unverified = [row for row in log if row.unverified]
    show_table("Test log, worst first", header, [row for row in log if not row.unverified], _log_cells, limit)
    show_table(
        "Unverified: a further intent that nobody has confirmed or refused", header, unverified, _log_cells, limit
    )


def show_weak_points(report: "Report", limit: int) -> None:
    show_table(
        "Intents with errors, worst first",
        ["Intent", "Utterances", "Precision", "Recall", "F1"],
        [score for score in report.intents if score.support and score.f1 < 1],
        lambda score: (score.intent, score.support, score.precision, score.recall, score.f1),
        limit,
    )
    _show_confused_pairs(report, limit)


def show_log_shares(shares: "LogShares | None", limit: int) -> None:
    if shares:
        say()
        say(
            f"It routes {1 - shares.left:.1%} of the unlabelled log and leaves {shares.left:.1%} as out of scope.",
            "bold",
        )
        say(shares.caption)
        taken = [it for it in shares.intents.items() if it[1]]
        show_table("What each intent takes", ["Intent", "Share"], taken, lambda it: (it[0], percent(it[1])), limit)


def show_trade_off(levels: Sequence["TradeOff"]) -> None:
    def cells(level: "TradeOff") -> tuple[object, ...]:
        name = f"{level.strictness:.2f} {level.level or ''}".strip() + (" (now)" if level.current else "")
        shares = level.misrouted, level.rejected, level.right, level.in_scope_accuracy, level.out_of_scope_recall
        return name, *map(percent, shares)

    header = ["Strictness", "Misrouted", "Rejected", "Right: all", "in scope", "out of scope"]
    show_table("Stricter means fewer misroutes and more rejections", header, levels, cells, 0)


def show_comparison(comparison: "AnswerComparison", before: str, after: str, limit: int | None) -> None:
    """With no `limit`, only the verdict, and the figures if any answer changed."""
    verdict = "is within noise" if comparison.verdict == "noise" else "is more than noise"
    chance = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    say(
        f"Of {counted(comparison.utterances, 'utterance')}{' without a new intent' if comparison.new else ''}, {after} "
        f"answers {len(comparison.better):,} better and {len(comparison.worse):,} worse than {before}. "
        f"The difference {verdict} ({chance}).",
        "bold",
    )
    if limit is not None or comparison.better or comparison.worse:
        say()
        print_table(["Figure", before, after, "Change"], map(_figure_cells, comparison.figures))
    if new := comparison.new:
        say(f"\nNew in {after}: {printable(', '.join(new.intents))}.", "bold")
        if new.routing:
            say(f"Of their {counted(new.utterances, 'tested utterance')}, {new.routing.right:.1%} are routed rightly.")
        if new.taken:
            say(f"They took {new.taken:,} of the worse answers. Those labels may be older than the new intents.")
    if limit is None:
        return
    losses = [change for change in comparison.intents if change.after < change.before]
    gains = [change for change in reversed(comparison.intents) if change.after > change.before]
    for title, changes in (("Intents whose F1 fell", losses), ("Intents whose F1 rose", gains)):
        show_table(title, ["Intent", before, after], changes, lambda it: (it.name, it.before, it.after), limit)
    for title, answers in (("Worse", comparison.worse), ("Better", comparison.better)):
        show_table(title, ["Utterance", "Truth", before, after], answers, _changed_cells, limit)


def show_table(
    title: str, header: Sequence[str], items: Sequence[Item], cells: Callable[[Item], Sequence[object]], limit: int
) -> None:
    if shown := items[: limit or None]:
        say()
        say(_counted_title(title, len(shown), len(items)), "bold")
        print_table(header, map(cells, shown))


def _show_confused_pairs(report: "Report", limit: int) -> None:
    if pairs := report.confused_pairs[: limit or None]:
        say()
        say(_counted_title("Confused pairs", len(pairs), len(report.confused_pairs)), "bold")
    for pair in pairs:
        together = f", {pair.together:,} given both" if pair.together else ""
        counts = f"{pair.first_as_second:,} this way, {pair.second_as_first:,} the other{together}"
        say(printable(f"{pair.first} taken for {pair.second} ({counts})"))
        say(f"  {printable(pair.suggestion)}", "cyan")
        for row in pair.utterances[: _PAIR_UTTERANCES if limit else None]:
            say("    " + printable(f"{row.text} [{answer_words(row.truth)}]"), "dim")


def _counted_title(title: str, shown: int, total: int) -> str:
    return title if shown == total else f"{title} ({shown:,} of {total:,}; --limit 0 shows all)"


def _figure_cells(figure: "FigureChange") -> tuple[object, ...]:
    name, change = figure_name(figure.name), figure.after - figure.before
    if figure.name in ("routed_rightly", "accuracy"):
        return name, percent(figure.before), percent(figure.after), f"{100 * change:+.1f} points"
    return name, f"{figure.before:.3f}", f"{figure.after:.3f}", f"{change:+.3f}"


def _log_cells(row: "LogRow") -> tuple[object, ...]:
    notable = {*list(row.scores)[:2], *row.truth, *row.intents}
    scores = ", ".join(f"{intent} {chance:.2f}" for intent, chance in row.scores.items() if intent in notable)
    return row.slu_score, row.text, answer_words(row.truth), answer_words(row.intents), scores


def _changed_cells(answer: "ChangedAnswer") -> tuple[object, ...]:
    return answer.text, *map(answer_words, (answer.truth, answer.before, answer.after))
