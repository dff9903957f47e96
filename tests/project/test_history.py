"""Undo and redo of changes that overlap, in any order."""

import random
from contextlib import suppress

import pytest

from intentry.core.errors import ConflictError, NotAllowedError
from intentry.core.records import Mark
from intentry.project.labelling.notes import NoteKind
from intentry.project.selection import Selection
from tests.calls import labelled, one, project_with


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry") as project:
        project.intents.create("pay")
        project.intents.create("close")
        yield project


def unread(*ids):
    return Selection(utterances=ids)


def test_a_label_that_was_given_twice_stays_until_both_are_undone(location):
    with project_with(location) as project:
        cluster = project.intents.create("pay", unread(1, 2, 3))
        search = project.labels.add(unread(2, 3, 4), "pay")
        undo = project.history.undo(cluster.event)
        assert set(labelled(project)) == {2, 3, 4}
        assert undo.summary == (
            "Undid: Created pay with 3 utterances. That changes the labels of 1 utterance. "
            "Kept 2 utterances as labelled since."
        )
        assert project.history.undo(search.event).changed == 3 and labelled(project) == {}
        project.history.undo(undo.event)
        assert set(labelled(project)) == {1, 2, 3}


def test_a_change_that_adds_nothing_still_holds_its_labels_but_a_repeat_is_no_change(project):
    first = project.labels.add(unread(1, 2, 3), "pay")
    assert project.labels.add(unread(1, 2, 3), "pay").event is None
    project.labels.add(unread(2), "pay")
    project.history.undo(first.event)
    assert labelled(project) == {2: "pay"}


def test_marks_and_moves_hold_what_they_say_again(project):
    ignored, closed = project.labels.mark(unread(9, 10), Mark.IGNORED), project.labels.add(unread(4, 5), "close")
    project.labels.mark(unread(10), Mark.IGNORED)
    project.labels.add(unread(4), "pay")
    project.labels.move(unread(4), "pay", "close")
    project.history.undo(ignored.event)
    project.history.undo(closed.event)
    assert labelled(project) == {4: "close", 10: "ignored"}


@pytest.mark.parametrize("seed", range(3))
def test_the_labels_are_those_of_the_additions_that_stand(project, seed):
    chance, additions = random.Random(seed), []
    for _ in range(40):
        if not additions or chance.random() < 0.3:
            ids = chance.sample(range(1, 6), chance.randint(1, 3))
            if event := project.labels.add(Selection(utterances=ids, read=chance.random() < 0.3), "pay").event:
                additions.append({"ids": ids, "latest": event, "stands": True})
        else:
            addition = chance.choice(additions)
            addition |= {"latest": project.history.undo(addition["latest"]).event, "stands": not addition["stands"]}
        assert set(labelled(project)) == {id_ for it in additions if it["stands"] for id_ in it["ids"]}


@pytest.mark.parametrize("seed", range(3))
def test_whatever_went_before_the_last_change_undoes_and_redoes_exactly(project, seed):
    chance, labels, latest = random.Random(seed), project.labels, []
    changes = [
        lambda some, intent, _: labels.add(some, intent),
        lambda some, intent, _: labels.judge(intent, no=some),
        lambda some, intent, _: labels.remove(some, intent),
        lambda some, intent, _: labels.answer(some, [intent]),
        lambda some, *_: labels.mark(some, chance.choice([Mark.IGNORED, None])),
        labels.move,
    ]

    def opinions():
        return dict(project.workspace.state().labels.opinions)

    for _ in range(25):
        before = opinions()
        some = Selection(utterances=chance.sample(range(1, 4), 2), read=chance.random() < 0.5)
        if event := chance.choice(changes)(some, *chance.sample(["pay", "close"], 2)).event:
            after, undo = opinions(), project.history.undo(event)
            assert opinions() == before
            latest.append(project.history.undo(undo.event).event)
            assert opinions() == after
        if latest and chance.random() < 0.6:
            at = chance.randrange(len(latest))
            with suppress(ConflictError):
                latest[at] = project.history.undo(latest[at]).event
        assert not any(it.yes and it.dismisses for said in opinions().values() for _, it in said)


def test_history_marks_what_is_undone_through_a_chain(project):
    event = project.labels.add(one(6), "pay").event
    project.history.undo(project.history.undo(event).event)
    project.history.undo(event)
    found = [(it.summary.split()[0], it.undone) for it in project.history.events(limit=4)]
    assert found == [("Undid:", False), ("Redid:", True), ("Undid:", False), ("Labelled", True)]
    with pytest.raises(ConflictError, match="already undone"):
        project.history.undo(event)


def test_an_undo_counts_utterances(project):
    project.labels.answer(one(1, 2), ["pay", "close"])
    assert project.history.undo(project.intents.delete("pay").event).changed == 2
    assert project.history.undo().changed == 2
    assert project.history.undo(project.intents.edit("pay", name="payment").event).changed == 0


def test_a_demoted_editor_can_undo_and_redo_only_what_a_labeller_can_do(project):
    demoted = project.acting(editor=False)
    undone = project.history.undo(project.intents.delete("close").event)
    in_bulk = project.labels.add(unread(1), "pay")
    project.acting(author="second").labels.answer(one(9), ["pay"])
    project.labels.settle(one(9), ["close"])
    overruling = project.labels.answer(one(9), ["pay"])
    for event in (undone.event, in_bulk.event, overruling.event):
        with pytest.raises(NotAllowedError):
            demoted.history.undo(event)
    for outcome in (project.labels.answer(one(6), ["pay"]), project.notes.add(10, NoteKind.UNSURE)):
        assert demoted.history.undo(demoted.history.undo(outcome.event).event).summary.startswith("Redid")
