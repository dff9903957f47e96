import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from intentry import Detector, Project
from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import Dataset, Mark, Record
from intentry.model import folder
from intentry.project.learning.gate import GateError
from intentry.project.selection import Selection
from tests.made_up_requests import requests, write_table
from tests.store.test_released_projects import restore

MODEL_V1 = Path(__file__).parents[2] / "model/fixtures/model-v1"
BILL = "pay my bill for my aunt online"
PARCELS = [Record(it.text.replace("bill", "parcel").replace("pay", "track"), ("parcel",)) for it in requests(9)[:9:3]]


def add(project, records):
    name = f"file {project.revision}"
    return project.import_datasets([Dataset(name=name, format="csv", records=list(records))], language="en")


def train(project, *output, **settings):
    return project.train(*output, encoder="none", **settings)


def having(project, intent, part=slice(None)):
    return Selection(utterances=[it.id for it in project.records() if intent in it.intents][part], read=True)


def stopped(project, served):
    with pytest.raises(GateError) as caught:
        project.release(served)
    assert folder.release_in(served).run == caught.value.gate.against
    return " ".join(objection.summary for objection in caught.value.gate.objections)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A project whose first run is released."""
    place = tmp_path_factory.mktemp("released")
    with Project(place / "calls.intentry", create=True, author="ada") as project:
        add(project, requests(6))
        add(project, requests(14, start=6))
        train(project)
        project.release(place / "prod")
    return place


@pytest.fixture
def served(first, tmp_path):
    return shutil.copytree(first / "prod", tmp_path / "prod")


@pytest.fixture
def project(first, tmp_path):
    with Project(shutil.copy(first / "calls.intentry", tmp_path), author="ada") as project:
        yield project


def test_adding_renaming_and_merging_pass_and_are_in_the_note(project, served):
    add(project, PARCELS)
    project.intents.edit("pay_bill", name="billing")
    project.intents.merge("book_flight", "close_account")
    run = train(project)
    made = project.release(served)
    assert made.note[:4] == [
        "Added: parcel.",
        "Renamed: pay_bill to billing.",
        "Merged: book_flight into close_account.",
        "On 60 utterances cross-validated, it answers 0 better and 0 worse than run 1.",
    ]
    assert (made.run, made.against, made.author, made.overruled) == (2, 1, "ada", [])
    assert Detector.load(served).predict([BILL])[0].model == made.model == run.model
    assert project.release(served) == made == project.releases.list()[0]


def test_a_run_whose_new_intent_takes_an_old_ones_traffic_is_stopped_forced_and_taken_back(project, served):
    add(project, [Record(it.text, ("billing",), external_id=str(at)) for at, it in enumerate(requests(20)[:20] * 5)])
    train(project)
    assert "pay_bill got worse: of its 20 utterances cross-validated" in (why := stopped(project, served))
    assert "The new intent billing takes" in why
    with pytest.raises(GateError):
        project.release(served.with_name("empty"))

    assert " ".join(project.release(served, force=True).overruled) == why
    project.must_pass.pin(having(project, "billing").utterances[0])
    back = project.release(served, run=1)
    assert back.note == ["Back from run 2 to run 1, which is not gated.", "Removed: billing."]
    assert "billing" not in Detector.load(served).intents
    assert [(it.run, bool(it.overruled)) for it in project.releases.list()] == [(1, False), (2, True), (1, False)]
    assert "got worse" in stopped(project, served)


def test_splitting_an_intent_is_only_adding_one(project, served):
    others = [it.id for it in project.records() if it.intents == ("pay_bill",) and "settle" not in it.text]
    project.intents.split("pay_bill", Selection(utterances=others, read=True), "payment")
    train(project)
    assert project.releases.check(served).objections == []


def test_an_intent_that_is_gone_stops_a_run_even_if_another_has_taken_its_name(project, served):
    project.intents.delete("pay_bill")
    project.intents.edit("book_flight", name="pay_bill")
    train(project)
    assert stopped(project, served) == "the earlier pay_bill is gone, and was not merged into another intent."


def test_a_merged_intent_may_then_give_its_name_to_its_heir(project, served):
    project.intents.merge("pay_bill", "book_flight")
    project.intents.edit("book_flight", name="pay_bill")
    train(project)
    assert project.release(served).note[0] == "Merged: book_flight into pay_bill."


def test_utterances_that_left_the_project_still_test_the_next_run(project, served):
    project.history.undo()
    project.labels.mark(having(project, "pay_bill", slice(1, None)), Mark.OUT_OF_SCOPE)
    train(project)
    assert "pay_bill got worse: of its 1" in stopped(project, served)


def test_a_sample_labelled_after_both_runs_is_put_to_their_models(project, served):
    train(project, strictness=1)
    add(project, [Record(record.text) for record in requests(12, start=30)[:12]])
    project.sample.draw(100)
    for record in project.records()[-12:]:
        project.sample.answer(record.id, ["pay_bill"])
    assert "pay_bill got worse: of its 12 utterances in the traffic sample" in stopped(project, served)


def test_must_pass_utterances_keep_their_answers_through_renames_and_relabelling(project, served, tmp_path):
    project.must_pass.pin(having(project, "pay_bill").utterances[0])
    file = write_table(tmp_path / "critical.csv", [Record("shut the account now", ("close_account",))])
    assert [project.must_pass.import_file(file).changed for _ in range(2)] == [1, 0]
    project.intents.edit("close_account", name="leave")
    bills, flights = having(project, "pay_bill"), having(project, "book_flight")
    project.labels.move(bills, "pay_bill", "book_flight")
    project.labels.move(flights, "book_flight", "pay_bill")
    train(project)
    objection, *swapped = project.releases.check(served).objections
    assert [it.summary.split(":")[0] for it in swapped] == [
        f"{it} has lost most of its traffic" for it in ("book_flight", "pay_bill")
    ]
    assert objection.summary == "It fails 1 of 2 must-pass utterances."
    assert [(it.text, it.before, it.after) for it in objection.answers] == [(BILL, ("pay_bill",), ("book_flight",))]

    removal = project.must_pass.remove([project.must_pass.list()[1].key])
    assert project.releases.check(served).note[-1] == "It passes 1 must-pass utterance."
    project.history.undo(removal.event)
    assert [it.intents for it in project.must_pass.list()] == [("leave",), ("pay_bill",)]


def test_a_must_pass_file_that_no_model_could_pass_is_refused_whole(project, tmp_path):
    twice = [Record("hello", ("pay_bill",)), Record("hello")]
    for records, error in [(twice, InputError), ([twice[0], Record("hi", ("typo",))], NotFoundError)]:
        with pytest.raises(error, match="Row 3 of"):
            project.must_pass.import_file(write_table(tmp_path / "critical.csv", records))
    assert project.must_pass.list() == []


def test_a_releases_strictness_changes_ungated_and_later_runs_keep_it(project, served):
    with pytest.raises(ConflictError, match="holds a release"):
        train(project, served)
    project.release(served, strictness="lenient")
    project.release(served, strictness=0.3, intent="pay_bill")
    project.intents.edit("pay_bill", name="billing")
    run = train(project)
    assert (run.strictness, run.intent_strictness) == (0.25, {"billing": 0.3})
    project.release(served)
    project.release(served, run=1)
    assert (Detector.load(served).strictness, Detector.load(served).intent_strictness) == (0.25, {"pay_bill": 0.3})


def test_domains_are_followed_through_renames_and_are_no_stand_in_for_intents(project, served):
    for name in ("bank", "money"):
        project.intents.edit("pay_bill", domain=name)
        project.intents.edit("close_account", domain=name)
        train(project, level="domain")
        made = project.release(served, force=name == "bank")
    assert project.releases.list()[1].overruled == ["It answers with domains, and run 1 with intents."]
    assert made.note[0] == "Renamed: bank to money."
    assert made.note[1].startswith("On 60 utterances")


def test_a_released_run_outlives_pruning_and_goes_with_a_copy(location, served, tmp_path, monkeypatch):
    for limit in ("_RUNS_KEPT", "_MODELS_KEPT", "_LOGS_KEPT"):
        monkeypatch.setattr(f"intentry.project.learning.runs.{limit}", 1)
    with Project(location, create=True) as project:
        add(project, requests(2))
        train(project)
        with pytest.raises(GateError, match="another project"):
            project.release(served)
        project.release(served, force=True)
        train(project), train(project)
        project.copy_to(tmp_path / "copy.intentry")
    with Project(tmp_path / "copy.intentry") as copy:
        assert [run.id for run in copy.runs.list()] == [3, 1]
        assert not copy.runs.has_log(1)
        assert copy.release(served).note[0].startswith("On 6 utterances")
        assert copy.release(served, run=1).model == Detector.load(served).id


def test_with_nothing_to_compare_on_the_note_says_so_and_a_trained_folder_has_a_way_back(tmp_path):
    with Project(tmp_path / "small.intentry", create=True) as project:
        add(project, requests(1))
        first = train(project, tmp_path / "prod")
        add(project, PARCELS[:1])
        train(project)
        assert "could not be compared with run 1's" in project.release(tmp_path / "prod").note[1]
        assert project.release(tmp_path / "prod", run=1).model == first.model


def test_a_run_of_the_first_version_can_be_released_and_gated_against(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "cache"))
    restore("0001-team.intentry.gz", tmp_path / "old.intentry", tmp_path)
    with Project(tmp_path / "old.intentry") as project:
        model = project.workspace.store.results.latest("run").payload["model"]
        shutil.copytree(MODEL_V1, project.workspace.own_cache / f"models/{model:012x}")
        made = project.release(tmp_path / "prod")
        assert Detector.load(tmp_path / "prod").id == made.model
        train(project)
        assert project.releases.check(tmp_path / "prod").against == made.run


KILLED = """
import os, signal, sys
from intentry import Project

steps = iter(range(-2, 100))  # 0 is just before the manifest is moved into place, and 1 just after
def look(frame, event, function):
    if event in ("c_call", "c_return") and function is os.replace and next(steps) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

with Project("calls.intentry") as project:
    project.releases.check("prod")  # what is slow, before every call is watched
    sys.setprofile(look)
    project.release("prod")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_release_leaves_one_whole_model_and_a_record_that_agrees(project, served, tmp_path):
    add(project, PARCELS)
    models = {1: project.runs.get().model, 2: train(project).model}
    for step in range(2):
        shutil.copytree(served, tmp_path / f"{step}/prod")
        project.copy_to(tmp_path / f"{step}/calls.intentry")
        killed = subprocess.run([sys.executable, "-c", KILLED, str(step)], cwd=tmp_path / str(step), timeout=300)
        assert killed.returncode == -signal.SIGKILL
    for step, run in enumerate([1, 2]):
        with Project(tmp_path / f"{step}/calls.intentry") as left:
            assert Detector.load(tmp_path / f"{step}/prod").id == models[run]
            assert left.releases.list()[0].run == run
            assert left.release(tmp_path / f"{step}/prod").current
            assert [release.run for release in left.releases.list()] == [2, 1]
