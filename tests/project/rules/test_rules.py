from dataclasses import replace
from itertools import permutations

import pytest

from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import Dataset, Record
from intentry.project.project import Project
from intentry.project.rules import edits
from intentry.project.rules.drafts import EntityRow, RuleRow, draft_of, settings_of
from intentry.project.rules.merging import merged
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


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("i'd like to", "I’d like to"),
        ("I’d like to", "i'd like to"),
        ("acct|a/c", "A/C"),
        ("acct\na/c\n", "a/c"),
        ("Straße", "STRASSE"),
        ("[']?(?P<größe>xl)", "XL"),
    ],
)
def test_a_mapping_fires_however_it_was_typed(project, pattern, text):
    draft = edits.with_rule(project.rules.draft(), RuleRow(name="mine", pattern=pattern, replacement="fired"))
    assert project.rules.explain(text, draft).result.normalised == "fired"


@pytest.mark.parametrize(
    ("field", "row"),
    [
        ("pattern", RuleRow(name="r", pattern="(a", replacement=r"\2")),
        ("replacement", RuleRow(name="r", pattern="(a)", replacement=r"\2")),
        ("name", RuleRow(name="my rule", pattern="a")),
        ("name", RuleRow(name="fillers", pattern="a")),
        ("name", EntityRow(name="", kind="values", text="a")),
        ("name", EntityRow(name="date", kind="grammar", text="<d> ::= a")),
        ("text", EntityRow(name="date", kind="values", text="")),
        ("text", EntityRow(name="g", kind="grammar", text="<g> ::= <h>")),
    ],
)
def test_a_mistake_names_its_row_and_field(project, field, row):
    draft, rows = project.rules.draft(), "rules" if isinstance(row, RuleRow) else "entities"
    problems = project.rules.check(replace(draft, **{rows: (row, *getattr(draft, rows))}))
    assert [(problem.row, problem.field) for problem in problems] == [(0, field)]


def test_a_wrong_language_is_a_mistake_in_its_own_field(project):
    problems = project.rules.check(replace(project.rules.draft(), language="en, German"))
    assert [(problem.part, problem.field) for problem in problems] == [("settings", "language")]


def rule(name, replacement=""):
    return RuleRow(name=name, pattern=name, replacement=replacement)


EDITS = {
    "add": lambda draft: edits.with_rule(draft, rule("acct", "account")),
    "move": lambda draft: edits.with_rule_moved(draft, "pin", "markup"),
    "switch": lambda draft: edits.with_rules_switched(draft, ["want-to"], False),
    "synonyms": lambda draft: edits.with_synonyms(draft, "bill", ["invoice"]),
    "list": lambda draft: edits.with_values(draft, "city", ["Boston"]),
    "features": lambda draft: replace(draft, features=replace(draft.features, noise_words=("my",))),
    "language": lambda draft: replace(draft, language="de"),
}


def reading(draft):
    settings = settings_of(draft, TextSettings())
    return replace(settings, order=()), [it.name for it in settings.all_rules() if it.built_in]


@pytest.mark.parametrize(("undone", "mine"), list(permutations(EDITS, 2)))
def test_merging_after_an_undo_gives_what_editing_afresh_would(undone, mine):
    before = draft_of(TextSettings())
    begun = draft_of(settings_of(EDITS[undone](before), TextSettings()))
    if undone == "language" and mine == "switch":
        begun = before  # an English rule is off already in German
    found = merged(EDITS[mine](begun), before)
    assert (reading(found.draft), found.overwrites) == (reading(EDITS[mine](before)), ())


def test_a_draft_is_saved_after_an_earlier_change_is_undone(project):
    rules = project.rules
    earlier = rules.save(edits.with_rule(rules.draft(), rule("fine", "bill")))
    draft = edits.with_rule(rules.draft(), rule("invoice", "bill"))
    project.history.undo(earlier.event)
    rules.save(rules.merge(draft).draft)
    settings = project.workspace.text_settings()
    assert ([it.name for it in settings.rules], settings.order) == (["invoice"], ())


def test_a_merge_keeps_other_peoples_changes_and_names_what_it_overwrites(project):
    rules = project.rules
    draft = replace(rules.draft(), synonyms="bill, invoice")
    rules.save(edits.with_rule(replace(rules.draft(), synonyms="bill, fine"), rule("leave")))
    found = rules.merge(draft)
    assert (found.overwrites, found.draft.synonyms, found.draft.rules[0].name) == (
        ("synonyms",),
        draft.synonyms,
        "leave",
    )


def test_the_values_of_a_list_can_be_kept_apart_and_stay_so_when_it_grows(project):
    rules = project.rules
    rules.accept("city", ["boston", "denver"])
    assert project.workspace.corpus().family_count == 6
    rules.save(edits.with_values_apart(rules.draft(), ["city"], True))
    rules.accept("city", ["austin"])
    assert project.workspace.corpus().family_count == 7
