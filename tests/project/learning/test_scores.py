"""What a label trains as, and what a run's figures rest on."""

from dataclasses import replace

import pytest
from openpyxl import load_workbook

from intentry import Detector, Mark, Project, Record, Selection
from intentry.detect.labels import NO
from intentry.model.examples import Examples
from intentry.project.labelling.notes import NoteKind
from intentry.project.labelling.sample import answered_records
from intentry.project.learning.examples import examples_of, finished_records
from tests.made_up_requests import requests
from tests.project.learning.test_training import add, id_of, one, train


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "calls.intentry", create=True, author="editor") as project:
        yield project


def noes(examples):
    rows = zip(examples.batch.processed, examples.labels, strict=True)
    found = {
        it.text: {name for name, label in zip(examples.intents, row, strict=True) if label == NO} for it, row in rows
    }
    return {text: names for text, names in found.items() if names}


def test_in_a_file_one_intent_says_nothing_of_the_rest_but_a_list_or_a_mark_does():
    records = [Record("one", ("a",)), Record("two", ("a", "b")), Record("marked", ("c",), mark=Mark.COMPLETE)]
    assert noes(Examples.of(records, encoder="none")) == {"two": {"c"}, "marked": {"a", "b"}}


def test_in_a_project_only_intents_given_together_rule_out_those_that_existed_then(project):
    add(project, [*requests(1), *map(Record, ["single", "together", "apart", "later"])])
    project.labels.answer(one(id_of(project, "single")), ["pay_bill"])
    project.labels.answer(one(id_of(project, "together")), ["pay_bill", "book_flight"])
    for intent in ("pay_bill", "book_flight"):
        project.labels.add(Selection(utterances=[id_of(project, "apart")]), intent)
    project.intents.create("newer", one(id_of(project, "later")))

    examples = examples_of(project.workspace, "none")
    assert noes(examples) == {"together": {"close_account"}}
    in_a_test = {record.text: record.refused for record in finished_records(project.workspace, examples)}
    assert in_a_test == {"single": ("book_flight", "close_account"), "together": ("close_account",)}


def test_out_of_scope_says_nothing_of_an_intent_that_is_made_later_until_it_is_said_again(project):
    add(project, [*requests(2), Record("imported", mark=Mark.OUT_OF_SCOPE), *map(Record, ["marked", "again", "new"])])
    project.labels.mark(Selection(utterances=[id_of(project, "marked"), id_of(project, "again")]), Mark.OUT_OF_SCOPE)
    project.intents.create("newer", one(id_of(project, "new")))
    project.labels.mark(one(id_of(project, "again")), Mark.OUT_OF_SCOPE)
    old = {"pay_bill", "book_flight", "close_account"}
    assert noes(examples_of(project.workspace, "none")) == {"imported": old, "marked": old, "again": {*old, "newer"}}


def test_a_domain_is_refused_only_when_all_its_intents_are():
    domains = {"pay": "bank", "close": "bank", "fly": "travel"}
    records = [Record("part", ("fly",), ("pay",)), Record("whole", ("fly",), ("pay", "close")), Record("x", ("pay",))]
    assert noes(Examples.of(records, level="domain", domains=domains, encoder="none")) == {"whole": {"bank"}}


def answer_sample(project, count):
    truth = {record.text: record.intents for record in requests(60)}
    for item in project.sample.next(count):
        project.sample.answer(item.family.id, truth[project.records([item.family.id])[0].text])


def test_a_sample_takes_no_label_from_training_and_leads_only_when_large_enough(project, tmp_path):
    add(project, [*requests(15), *(Record(it.text) for it in [*requests(2), *requests(5, start=15)])])
    project.sample.draw(66)
    answer_sample(project, 1)
    small = train(project)
    assert (small.examples, small.headline.basis, small.traffic.utterances) == (45, "cross_validation", 1)
    assert "too few to quote" in small.traffic.caption

    answer_sample(project, 65)
    run = train(project)
    assert (run.examples, run.headline.basis, run.headline.utterances) == (45, "traffic_sample", 66)
    # Labelled rows are answered by detectors that lacked them, so only the six unlabelled copies were known.
    assert run.traffic.overlap == 6 and "same sentence for 6 of them" in run.headline.explanation
    assert project.runs.list()[0].figures == run.traffic.figures()
    weakest = project.reports.summary().last_test.weakest
    assert weakest == {score.intent: score.f1 for score in run.traffic.intents}
    project.reports.workbook(tmp_path / "book.xlsx", mask=False)
    _, *rows = load_workbook(tmp_path / "book.xlsx")["Last test"].values
    assert (sum(row[1] for row in rows), {row[-1] for row in rows}) == (66, {"traffic sample"})


def test_a_sample_of_the_only_labelled_utterance_still_trains(project):
    add(project, requests(1)[:1])
    project.sample.draw(1)
    answer_sample(project, 1)
    assert train(project).traffic is None


@pytest.mark.parametrize("ruler", ["editor", "second"])
def test_a_sample_item_that_is_passed_on_waits_for_its_ruling_which_answers_it(project, ruler):
    add(project, map(Record, ["pay it", "settle up", "the bill"]))
    project.intents.create("pay")
    project.sample.draw(3)
    first, second, third = (item.family.id for item in project.sample.next(3))
    project.notes.add(first, NoteKind.UNSURE)
    assert [item.family.id for item in project.sample.next(3)] == [second, third]
    project.acting(author=ruler).labels.settle(one(first), ["pay"])
    project.labels.answer(one(third), ["pay"])
    assert [item.family.id for item in project.sample.next(3)] == [second]
    assert (project.sample.status().answered, answered_records(project.workspace)) == (2, [])
    project.sample.answer(second, ["pay"])
    assert [record.id for record in answered_records(project.workspace)] == [first, second, third]


def test_strictness_is_kept_and_a_change_of_it_is_no_change_in_the_detector(project, tmp_path):
    add(project, requests(8))
    strict = train(project, strictness=1)
    assert (strict.strictness, train(project).strictness, strict.headline.routing.right) == (1, 1, 0)
    lenient = train(project, tmp_path / "model", strictness="lenient")
    assert lenient.headline.routing.right > 0.9
    assert (lenient.change.verdict, lenient.change.better, lenient.change.worse) == ("noise", [], [])
    Detector.load(tmp_path / "model").with_strictness(0.6).save(tmp_path / "model")
    train(project, tmp_path / "model")
    assert [run.strictness for run in project.runs.list()] == [0.6, 0.25, 1, 1]


def test_new_intents_are_reported_apart_from_the_old(project):
    old, new = ([it for it in requests(10) if (it.intents == ("book_flight",)) == side] for side in (False, True))
    add(project, [*old, replace(new[0], intents=("pay_bill",))])
    train(project)
    add(project, new[1:])
    project.labels.move(one(id_of(project, new[0].text)), "pay_bill", "book_flight")
    change = train(project).change
    assert (change.utterances, change.new.intents, change.new.utterances) == (20, ["book_flight"], 10)
    assert change.new.routing.right > 0.8 and project.runs.list()[0].new_intents == 1
    assert train(project).change.new is None
