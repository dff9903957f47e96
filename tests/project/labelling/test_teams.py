import time
from itertools import permutations

import numpy as np
import pytest

from intentry.core.errors import ConflictError, InputError, NotAllowedError
from intentry.core.records import Mark
from intentry.detect.agreement import krippendorff_alpha
from intentry.project.accounts import SESSION_SECONDS, Account, Role, TooManyAttemptsError
from intentry.project.labelling.notes import NoteKind
from intentry.project.labelling.sample import answered_records
from intentry.project.selection import Selection
from tests.calls import bulk, project_with


@pytest.fixture
def project(location):
    with project_with(location) as project:
        project.intents.create("pay")
        project.intents.create("close")
        yield project


def ids(items):
    return [item.family.id for item in items]


def answer(project, family, *intents):
    project.labels.answer(Selection(families=[family], read=True), intents)


def test_labellers_get_different_items_until_none_is_left(project):
    first, second = ids(project.queue.next(3)), ids(project.acting(author="second").queue.next(10))
    assert len(first) == 3 and len({*first, *second}) == len(first + second) == project.stats().families
    assert set(ids(project.queue.next(10, exclude=first[:1]))) == set(first[1:])


def test_the_queue_suggests_from_labels_and_leaves_out_what_was_passed_on(project):
    answer(project, 1, "pay")
    answer(project, 9, "close")
    project.notes.add(10, NoteKind.NEW_INTENT, "weather?")
    items = {item.family.id: item for item in project.queue.next(10)}
    assert items.keys() in ({4, 6, 7}, {4, 6, 8}) and items[6].suggestions[0].intent == project.intents.get("pay").id
    assert [(note.family.text, note.text) for note in project.notes.open()] == [("is it going to rain", "weather?")]
    project.notes.resolve(10)
    assert 10 in ids(project.queue.next(10))


def test_a_share_is_labelled_twice_blind_and_no_more(project):
    project.queue.set_share_twice(1)
    for family in (given := ids(project.queue.next(2))):
        answer(project, family, "pay")
    second = project.acting(author="second")
    again = second.queue.next(2)
    assert sorted(ids(again)) == sorted(given)
    assert all(item.blind and not item.suggestions and not item.family.intents for item in again)
    assert not set(ids(project.acting(author="third").queue.next(10))) & set(given)

    answer(second, given[0], "pay")
    answer(second, given[1], "close")
    report = project.agreement.report()
    assert report.items == 2 and [it.alpha for it in report.intents] == [0, 0]
    assert project.agreement.disagreements().total == 1


def test_the_samples_truth_is_only_what_was_read(project):
    project.sample.draw(100)
    assert sorted(ids(project.sample.next(100))) == list(range(1, 11))
    project.sample.answer(1, ["pay"])
    project.sample.answer(10, mark=Mark.OUT_OF_SCOPE)
    project.labels.add(bulk(1), "close")
    truths = {record.id: (record.intents, record.mark) for record in answered_records(project.workspace)}
    assert truths == {1: (("pay",), None), 10: ((), Mark.OUT_OF_SCOPE)}


def alpha_by_definition(items):
    pairs = [(a != b) / (len(item) - 1) for item in items for a, b in permutations(item, 2)]
    values = [value for item in items for value in item]
    return 1 - (sum(pairs) / len(values)) / np.mean([a != b for a, b in permutations(values, 2)])


@pytest.mark.parametrize("seed", range(5))
def test_alpha_equals_its_definition(seed):
    random = np.random.default_rng(seed)
    items = [(random.random(random.integers(2, 5)) < random.random()).tolist() for _ in range(20)]
    found = krippendorff_alpha(np.array([sum(item) for item in items]), np.array([len(item) for item in items]))
    assert found == pytest.approx(alpha_by_definition(items))


def test_a_session_ends_by_time_by_logging_out_and_by_a_new_password(project, monkeypatch):
    accounts = project.accounts
    accounts.add("Second", "long enough")
    tokens = [accounts.log_in("second", "long enough") for _ in range(2)]
    assert accounts.session(tokens[0]) == Account("Second", Role.LABELLER) and accounts.session("guess") is None
    with monkeypatch.context() as later:
        later.setattr(time, "time", lambda now=time.time: now() + SESSION_SECONDS + 1)
        assert accounts.session(tokens[0]) is None
    accounts.log_out(tokens[0])
    assert accounts.session(tokens[0]) is None and accounts.session(tokens[1])
    accounts.change("second", password="another one")
    assert accounts.session(tokens[1]) is None


def test_accounts_refuse_twins_short_passwords_and_guessing(tmp_path):
    with project_with(tmp_path / "p") as project:
        project.accounts.add("second", "long enough")
        with pytest.raises(ConflictError):
            project.accounts.add("SECOND", "long enough")
        with pytest.raises(InputError):
            project.accounts.add("third", "short")
        for _ in range(5):
            with pytest.raises(NotAllowedError, match="do not match"):
                project.accounts.log_in("second", "a guess")
        with pytest.raises(TooManyAttemptsError):
            project.accounts.log_in("second", "long enough")
    assert b"long enough" not in (tmp_path / "p").read_bytes()


def test_the_rest_of_a_sampled_family_is_queued_and_leaves_the_sample_alone(tmp_path):
    with project_with(tmp_path / "p", ["pay my bill"] * 5) as project:
        project.intents.create("pay")
        project.sample.draw(4)
        for utterance in (sampled := ids(project.sample.next(4))):
            project.sample.answer(utterance, mark=Mark.OUT_OF_SCOPE)
        [queued] = ids(project.queue.next())
        answer(project, queued, "pay")
        assert (
            queued not in sampled and [it.mark for it in answered_records(project.workspace)] == [Mark.OUT_OF_SCOPE] * 4
        )
