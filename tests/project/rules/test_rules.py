from dataclasses import replace

import pytest

from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import Dataset, Record
from intentry.project.project import Project
from intentry.project.rules import edits
from intentry.project.rules.drafts import EntityRow, RuleRow
from intentry.text.settings import TextSettings

LOG = {
    "pay my bill": "pay",
    "pay my invoice": "pay",
    "pay my fine": "penalty",
    "I wanna leave": "leave",
    "I want to leave": "leave",
    "fly to Boston": "fly",
    "fly to Denver": "fly",
    "fly to Austin": "fly",
}


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "p.db", create=True) as project:
        records = [Record(text, (intent,)) for text, intent in LOG.items()]
        project.import_datasets([Dataset(name="log", format="csv", records=records)], language="en")
        yield project


def labels(project):
    return {record.text: ";".join(record.intents) for record in project.records()}


def test_saving_an_untouched_draft_stores_nothing(project):
    assert project.rules.check(project.rules.draft()) == []
    assert project.rules.save(project.rules.draft()).event is None
    assert project.workspace.text_settings() == TextSettings()


def test_a_preview_shows_merges_splits_and_conflicts_and_saves_nothing(project):
    draft = replace(project.rules.draft(), synonyms="bill, invoice, fine")
    effect = project.rules.preview(edits.with_rules_switched(draft, ["want-to"], False))
    assert (effect.families_before, effect.families_after, effect.new_conflicts) == (7, 6, 1)
    [merge], [split] = effect.merges, effect.splits
    assert merge.conflict and {part.text for part in merge.parts} == {"pay my bill", "pay my invoice", "pay my fine"}
    assert not split.conflict and [part.text for part in split.parts] == ["I wanna leave", "I want to leave"]
    assert project.workspace.corpus().family_count == 7


def test_a_change_regroups_keeps_every_label_and_can_be_undone(project):
    outcome = project.rules.save(edits.with_synonyms(project.rules.draft(), "bill", ["invoice", "fine"]))
    assert (project.workspace.corpus().family_count, labels(project)) == (5, LOG)
    project.history.undo(outcome.event)
    assert (project.workspace.corpus().family_count, labels(project)) == (7, LOG)


def test_a_stale_draft_cannot_overwrite_another_change(project):
    first = project.rules.draft()
    project.rules.save(edits.with_rule(first, RuleRow(name="fine", pattern="fine", replacement="bill")))
    with pytest.raises(ConflictError, match="changed elsewhere"):
        project.rules.save(replace(first, synonyms="a, b"))


def test_each_mistake_is_given_with_its_part_and_place(project):
    draft = edits.with_rule(project.rules.draft(), RuleRow(name="r", pattern="a(b"))
    draft = edits.with_entities(draft, [EntityRow(name="g", kind="grammar", text='<g> ::= a\n| "b')])
    problems = project.rules.check(replace(draft, synonyms='a, "b'))
    assert [(p.part, p.name, p.line, p.column) for p in problems] == [
        ("rule", "r", 1, 4),
        ("entity", "g", 2, 3),
        ("synonyms", "", 1, 4),
    ]
    undefined = edits.with_entities(project.rules.draft(), [EntityRow(name="g", kind="grammar", text="<g> ::= <h>")])
    assert [(p.part, p.name, p.column) for p in project.rules.check(undefined)] == [("entity", "g", 9)]


def test_a_rule_that_fails_on_the_log_is_not_saved(project):
    with pytest.raises(InputError, match="never finishes"):
        project.rules.save(
            edits.with_rule(project.rules.draft(), RuleRow(name="r", pattern="(pay) (.+)", replacement=r"\1 x \2 \2"))
        )
    assert project.workspace.text_settings().rules == ()


def test_rules_can_be_moved_edited_and_removed(project):
    rules = project.rules
    rules.save(edits.with_rule(rules.draft(), RuleRow(name="mine", pattern="wanna", replacement="must")))
    assert rules.explain("wanna").result.normalised == "must"
    rules.save(edits.with_rule_moved(rules.draft(), "mine", None))
    assert [fired.name for fired in rules.explain("wanna").rules] == ["want-to"]
    rules.save(edits.with_rule(rules.draft(), RuleRow(name="newer", pattern="wanna", replacement="shall")))
    assert rules.explain("wanna").result.normalised == "shall"
    rules.save(edits.without_rule(edits.without_rule(rules.draft(), "newer"), "want-to"))
    assert rules.explain("wanna").result.normalised == "must"
    assert not edits.rule_named(rules.draft(), "want-to").on
    with pytest.raises(NotFoundError, match="Did you mean mine"):
        edits.without_rule(rules.draft(), "mien")


def test_a_replaced_built_in_grammar_comes_back_when_the_replacement_is_removed(project):
    rules, own = project.rules, EntityRow(name="date", kind="grammar", text="<d> ::= payday")
    rules.save(edits.with_entities(rules.draft(), [own], overwrite=True))
    assert rules.explain("payday friday").result.tokens == ("<date>", "friday")
    rules.save(edits.without_entity(rules.draft(), "date"))
    assert rules.explain("payday friday").result.tokens == ("payday", "<date>")


def test_a_new_language_leaves_no_english_rule_on_unless_asked(project):
    for on in (False, True):
        project.rules.save(edits.with_rules_switched(project.rules.draft(), ["want-to"], on))
    project.rules.set_language("DE")
    assert project.rules.explain("um wanna friday").result.tokens == ("um", "wanna", "friday")
    project.rules.save(edits.with_rules_switched(project.rules.draft(), ["want-to"], True))
    project.rules.save(project.rules.draft())
    assert project.rules.explain("um wanna").result.normalised == "um want to"


def test_accepting_a_proposal_makes_a_value_list(project):
    [proposal] = project.rules.proposals()
    assert (proposal.contexts, proposal.values) == (("fly to ___",), ("austin", "boston", "denver"))
    project.rules.accept("city", project.rules.proposed_values(proposal.name, without=["Austin"]))
    assert project.workspace.text_settings().value_lists == {"city": {"boston": [], "denver": []}}
    assert (project.workspace.corpus().family_count, labels(project)) == (6, LOG)
