"""`intentry show-rules`."""

from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import JsonFlag, print_json, print_table, suggest, tell
from intentry.cli.model_options import ModelArgument, load_model
from intentry.core.records import name_key
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.model.boosted_rules import BoostedRule

commands = typer.Typer()

_RULES_SHOWN = 30
_INTENTS_SHOWN = 3


@commands.command()
def show_rules(
    model: ModelArgument,
    intent: Annotated[str | None, typer.Option(help="Show the effects on this one, most in its favour first.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="How many rules.", show_default=f"{_RULES_SHOWN}, or all with --json")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the rules of a model trained with --method boostexter: each phrase, and how it moves the scores.

    Example: intentry show-rules model --intent pay_bill
    """
    from intentry.model.boosted_rules import boosted_rules, unreadable_rules

    detector = load_model(model)
    rules = boosted_rules(detector, intent)
    if as_json:
        print_json(rules[:limit])
        return
    shown = rules[: limit or _RULES_SHOWN]
    print_table(["Round", "Phrase", "Effect"], ((rule.round, rule.phrase, _effects(rule, intent)) for rule in shown))
    if len(shown) < len(rules):
        tell(f"These are {len(shown):,} of {len(rules):,} rules. --limit shows more.", "dim")
    if hidden := unreadable_rules(detector):
        tell(f"Not shown: {counted(hidden, 'rule')} on rare phrases, which the model keeps only as hashes.", "dim")
    suggest("try", model)


def _effects(rule: "BoostedRule", intent: str | None) -> str:
    effects = [each for each in rule.effects.items() if intent is None or name_key(each[0]) == name_key(intent)]
    return ", ".join(f"{name} {effect:+.2f}" for name, effect in effects[:_INTENTS_SHOWN])
