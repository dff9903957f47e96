import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry import Project
from intentry.core.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from intentry.core.records import Mark
from intentry.project.filters import Filter
from intentry.project.selection import Selection
from intentry.store.actions import RepeatedWriteError
from intentry.store.id_ranges import as_ranges, from_ranges
from tests.calls import bulk, labelled, one, project_with


@pytest.fixture
def project(location):
    with project_with(location) as project:
        project.intents.create("pay")
        project.intents.create("close")
        yield project


def test_a_family_is_labelled_member_by_member_and_stays_so_after_reopening(project, location):
    assert project.labels.add(Selection(families=[3], read=True), "pay").changed == 3
    with Project(location) as reopened:
        assert labelled(reopened) == {1: "pay", 2: "pay", 3: "pay"}
        origins = [
            vote.origin for id_ in (1, 2, 3) for vote in reopened.workspace.state().labels.opinions[id_][0][1].votes
        ]
    assert sorted(origins) == ["inherited", "inherited", "read"]


def test_a_bulk_label_adds_to_others_and_gives_way_to_what_was_decided(project):
    project.labels.add(one(1), "close")
    project.labels.judge("pay", no=one(2))
    project.labels.mark(one(3), Mark.IGNORED)
    outcome = project.labels.add(bulk(1), "pay")
    assert (outcome.changed, outcome.skipped) == (1, 2)
    assert labelled(project) == {1: "close;pay", 3: "ignored"}
    assert [family.size for family in project.utterances.browse(Filter(conflicts=True)).families] == [3]


def test_people_who_disagree_are_both_kept_until_an_editor_settles(project):
    project.labels.answer(one(6), ["pay"])
    project.acting(author="second").labels.answer(one(6), ["close"])
    assert project.stats().disputed == 1 and labelled(project) == {}
    [found] = project.agreement.disagreements().disagreements
    assert [answer.author for answer in found.answers] == ["first", "second"]

    project.labels.settle(one(6), ["close"])
    assert project.stats().disputed == 0 and labelled(project) == {6: "close"}
    assert project.agreement.report().items == 1  # what each said is still on record


def test_taking_off_another_persons_label_says_so(project):
    project.acting(author="second").labels.add(one(6), "pay")
    assert "second" in project.labels.move(one(6), "pay", "close").summary
    assert labelled(project) == {6: "close"}


def test_a_repeated_key_changes_nothing_even_after_an_undo(project):
    first = project.acting(key="k").labels.add(one(6), "pay")
    project.history.undo(first.event)
    with pytest.raises(RepeatedWriteError) as repeat:
        project.acting(key="k").labels.add(one(6), "pay")
    assert repeat.value.outcome == first and labelled(project) == {}


def test_a_stale_tab_cannot_overwrite_but_can_still_add(project):
    seen = project.revision
    project.acting(tool="tab 1", seen=seen).labels.answer(one(6), ["pay"])
    stale = project.acting(tool="tab 2", seen=seen)
    with pytest.raises(ConflictError, match="has since changed"):
        stale.labels.answer(one(6), ["close"])
    stale.labels.answer(one(9), ["close"])
    assert labelled(project) == {6: "pay", 9: "close"}


def test_undo_skips_and_reports_rows_changed_since(project):
    event = project.labels.add(bulk(1), "pay").event
    project.labels.move(one(2), "pay", "close")
    assert project.history.undo(event).skipped == 1
    assert labelled(project) == {2: "close"}


def test_undoing_a_new_intent_keeps_it_if_it_has_been_used_since(project):
    event = project.intents.create("balance", bulk(6)).event
    project.labels.add(one(9), "balance")
    project.history.undo(event)
    assert labelled(project) == {9: "balance"}


def test_undo_steps_back_through_ones_own_changes_and_can_be_undone(project):
    project.labels.add(one(6), "pay")
    project.acting(author="second").labels.add(one(9), "pay")
    project.intents.delete("pay")
    project.history.undo()
    undo = project.history.undo()
    assert labelled(project) == {9: "pay"}
    assert project.history.undo(undo.event).summary.startswith("Redid: ")
    assert labelled(project) == {6: "pay", 9: "pay"}


def test_undo_never_makes_two_intents_of_one_name(project):
    event = project.intents.delete("pay").event
    project.intents.create("PAY")
    with pytest.raises(ConflictError, match="Rename"):
        project.history.undo(event)


def test_a_labeller_undoes_only_their_own(project):
    event = project.labels.add(one(6), "pay").event
    with pytest.raises(NotAllowedError):
        project.acting(author="second", editor=False).history.undo(event)


def test_a_merge_keeps_descriptions_pins_and_the_old_name(project):
    project.intents.edit("close", description="Ending the contract")
    project.labels.add(one(4), "close")
    project.intents.pin("close", 4)
    project.intents.merge("close", into="pay")
    merged = project.intents.get("close")
    assert (merged.name, merged.description, merged.utterances) == ("pay", "Ending the contract", 1)
    assert [pin.text for pin in project.intents.pins("pay")] == ["close the account"]


@pytest.mark.parametrize(
    ("act", "error"),
    [
        (lambda project: project.intents.create(" Pay "), ConflictError),
        (lambda project: project.intents.create("a;b"), InputError),
        (lambda project: project.intents.create("half \ud800"), InputError),
        (lambda project: project.intents.merge("pay", "pay"), InputError),
        (lambda project: project.labels.add(one(10**30), "pay"), NotFoundError),
        (lambda project: project.labels.answer(one(1), ["pay"], Mark.IGNORED), InputError),
        (lambda project: project.history.undo(10**30), NotFoundError),
    ],
)
def test_a_mistake_changes_nothing(tmp_path, act, error):
    with project_with(tmp_path / "p") as project:
        project.intents.create("pay")
        revision = project.revision
        with pytest.raises(error):
            act(project)
        assert project.revision == revision


def test_an_answer_disputes_another_persons_label_instead_of_joining_it(project):
    project.labels.add(bulk(6), "pay")
    project.acting(author="second").labels.answer(one(6), ["close"])
    assert project.stats().disputed == 1


def test_a_bulk_label_on_an_agreed_item_is_no_disagreement(project):
    for author in ("first", "second"):
        project.acting(author=author).labels.answer(one(6), ["pay"])
    project.labels.add(bulk(6), "close")
    assert labelled(project) == {6: "close;pay"} and [it.name for it in project.agreement.report().intents] == ["pay"]


def test_a_ruling_for_a_deleted_intent_gives_way(project):
    project.acting(author="second").labels.add(one(6), "pay")
    project.labels.settle(one(6), ["pay"])
    project.intents.delete("pay")
    project.acting(author="second", editor=False).labels.answer(one(6), ["close"])
    assert labelled(project) == {6: "close"}


def test_undo_never_leaves_a_label_that_nobody_gave(project):
    project.intents.create("balance", one(6, 9))
    moved = project.labels.move(one(6, 9), "balance", "pay").event
    project.labels.move(one(6), "pay", "close")
    project.history.undo(moved)
    assert labelled(project) == {6: "close", 9: "balance"}
    removed = project.labels.remove(one(9), "balance").event
    project.labels.mark(one(9), Mark.IGNORED)
    with pytest.raises(ConflictError):
        project.history.undo(removed)


def ruled_out(project, utterance):
    state = project.workspace.state()
    return sorted(state.intents[id_].name for id_ in state.labels.of(utterance).ruled_out)


def test_only_several_intents_in_one_answer_rule_out_the_rest_and_never_a_later_one(project):
    project.intents.create("balance")
    project.labels.answer(one(6), ["balance"])
    project.labels.answer(one(9), ["pay", "close"])
    project.labels.add(bulk(10), "pay")
    project.labels.add(bulk(10), "close")
    assert [record.id for record in project.records() if record.mark] == [9]
    project.intents.create("later")
    project.labels.add(one(6), "pay")
    assert [ruled_out(project, id_) for id_ in (6, 9, 10)] == [[], ["balance"], []]
    assert not any(record.mark or record.refused for record in project.records())

    project.intents.merge("later", into="balance")
    assert ruled_out(project, 9) == []


def test_an_intent_made_between_two_answers_is_no_disagreement(project):
    project.labels.answer(one(6), ["pay"])
    project.intents.create("later")
    project.acting(author="second").labels.answer(one(6), ["pay", "later"])
    assert labelled(project) == {6: "later;pay"} and [it.name for it in project.agreement.report().intents] == ["pay"]


def test_a_second_answer_leaves_no_refusal_once_the_first_is_undone(project):
    first = project.labels.answer(one(6), ["pay"]).event
    project.acting(author="second").labels.answer(one(6), ["close"])
    project.history.undo(first)
    assert [(it.intents, it.refused) for it in project.records([6])] == [(("close",), ())]


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (lambda labels: labels.move(one(6), "pay", "close"), "close"),
        (lambda labels: labels.add(one(6), "close"), "close;pay"),
        (lambda labels: labels.mark(one(6), Mark.IGNORED), "ignored"),
        (lambda labels: labels.judge("pay", no=one(6)), None),
    ],
)
def test_an_editors_action_takes_effect_on_another_persons_label(project, act, expected):
    second = project.acting(author="second")
    second.labels.answer(one(6), ["pay"])
    project.acting(author="third").labels.judge("close", no=one(6))
    outcome = act(project.labels)
    assert labelled(project).get(6) == expected and project.stats().disputed == 0
    assert outcome.changed == 1 and "second" in outcome.summary


@pytest.mark.parametrize(
    ("ruling", "take_back"),
    [
        ({"intents": ["pay"]}, lambda project: project.labels.remove(one(6), "pay")),
        ({"intents": ["pay"]}, lambda project: project.intents.delete("pay")),
        ({"mark": Mark.IGNORED}, lambda project: project.labels.mark(one(6), None)),
    ],
)
def test_what_a_ruling_overruled_does_not_come_back_when_it_is_taken_off(project, ruling, take_back):
    second = project.acting(author="second", editor=False)
    project.labels.answer(one(6), ["pay"])
    second.labels.answer(one(6), ["close"])
    project.labels.settle(one(6), **ruling)
    take_back(project)
    assert labelled(project) == {} and project.stats().disputed == 0
    second.labels.answer(one(6), ["close"])
    assert labelled(project) == {6: "close"}


def test_an_answer_follows_merges_made_while_it_was_open(project):
    balance = project.intents.create("balance").intent
    project.intents.merge("balance", into="close")
    project.intents.merge("close", into="pay")
    project.intents.create("balance")
    project.acting(author="second", editor=False).labels.answer(one(6), [balance])
    assert labelled(project) == {6: "pay"}


def test_undoing_a_ruling_brings_its_note_back(project):
    project.acting(author="second").notes.add(6, "unsure", "a fee?")
    ruling = project.labels.settle(one(6), ["pay"]).event
    assert project.notes.open() == []
    project.history.undo(ruling)
    assert [note.text for note in project.notes.open()] == ["a fee?"] and labelled(project) == {}


@given(st.frozensets(st.integers(1, 40)))
def test_a_set_of_ids_reads_back_from_its_ranges(ids):
    assert from_ranges(as_ranges(ids)) == ids
