import shutil
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from intentry import Detector, Project
from intentry.core.errors import ConflictError, NotFoundError, StorageError, TooFewExamplesError
from intentry.core.progress import Reporter, reporting_to
from intentry.core.records import Dataset, Mark, Record
from intentry.model.default.method import DefaultMethod
from intentry.project.learning.suggestions import keep_review
from intentry.project.selection import Selection
from intentry.text.preprocessor import Preprocessor
from tests.made_up_requests import requests
from tests.store.test_released_projects import restore


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "calls.intentry", create=True, author="editor") as project:
        yield project


def add(project, records):
    name = f"file {len(project.workspace.state().sources)}"
    project.import_datasets([Dataset(name=name, format="csv", records=list(records))], language="en")


def train(project, *output, **settings):
    return project.train(*output, encoder="none", **settings)


def id_of(project, text):
    return next(record.id for record in project.records() if record.text == text)


def one(utterance_id):
    return Selection(utterances=[utterance_id], read=True)


@pytest.fixture
def trainings(monkeypatch):
    """The examples of each fit."""
    calls, real = [], DefaultMethod.fit
    monkeypatch.setattr(DefaultMethod, "fit", lambda method, examples: calls.append(examples) or real(method, examples))
    return calls


def test_a_fifth_is_held_out_by_family_and_the_shipped_model_learns_from_everything(project, tmp_path, trainings):
    records = requests(170)
    add(project, records + [replace(record, text=f"uh, {record.text.upper()}") for record in records[::7]])
    run = train(project, tmp_path / "model")

    sides, family_of = project.workspace.store.sides.read(), {record.id: record.family for record in project.records()}
    tested = {row.id for row in project.runs.log().rows}
    assert tested == {id_ for id_, held_out in sides.items() if held_out}
    assert len(tested) / len(sides) == pytest.approx(0.2, abs=0.01)
    assert not {family_of[id_] for id_ in tested} & {record.family for record in trainings[-1].records}
    assert (run.headline.basis, run.change) == ("held_out", None)
    assert "Expect less on real traffic" in run.headline.explanation
    shipped = Detector.load(tmp_path / "model")
    assert shipped.trained_on(record.text for record in project.records()).all()
    assert shipped.info.scores["accuracy"] == run.report.accuracy > 0.95

    add(project, [*requests(20, start=170), Record(f"um {project.runs.log().rows[0].text}")])
    second = train(project, seed=1)
    after = project.workspace.store.sides.read()
    assert after.items() >= sides.items()
    assert after[max(after)], "the newcomer takes its family's side"
    assert second.change.utterances == len(tested) < second.report.utterances
    assert [summary.id for summary in project.runs.list()] == [2, 1]


def test_a_small_project_is_cross_validated_and_an_intents_only_example_is_not_held_against_it(project):
    add(project, [*requests(10), Record("speak to a human being", ("agent",))])
    notes = []
    reporter = type("Notes", (Reporter,), {"note": lambda _, message: notes.append(message)})()
    with reporting_to(reporter):
        run = train(project)
    assert (run.basis, run.report.utterances, run.intents) == ("cross_validation", 30, 4)
    assert project.workspace.store.sides.read() == {}
    assert len(notes) == len(set(notes))
    assert project.runs.get(1) == run


def test_two_examples_train_with_no_score_and_none_is_refused(project):
    add(project, [Record("hello there")])
    with pytest.raises(TooFewExamplesError, match="workbench"):
        train(project)
    add(project, requests(1)[:2])
    assert train(project).headline is None


def test_ignored_disputed_and_sampled_utterances_never_train(project, trainings):
    ignored, disputed, logged = "okay thanks", "settle or shut it", "what is the weather like"
    sampled = {"pay my bill right now": ["pay_bill"], "shut my account now": ["book_flight"], "purple monkeys": []}
    add(project, [*requests(10), *map(Record, [ignored, disputed, logged, *sampled, "drawn but not answered"])])
    project.labels.mark(one(id_of(project, ignored)), Mark.IGNORED)
    project.labels.answer(one(id_of(project, disputed)), ["pay_bill"])
    project.acting(author="second").labels.answer(one(id_of(project, disputed)), ["close_account"])
    for text, intents in sampled.items():
        project.labels.answer(one(id_of(project, text)), intents, None if intents else Mark.OUT_OF_SCOPE)
    rows = [
        {"utterance_id": id_of(project, text), "position": position, "answered": text in sampled}
        for position, text in enumerate([*sampled, "drawn but not answered"])
    ]
    with project.workspace.action("sample") as action:
        action.put("sample", rows)
        action.done("Drew a sample.")

    project.labels.add(Selection(utterances=[id_of(project, "shut my account now")]), "close_account")  # in bulk

    run = train(project)
    seen = {each.text for it in trainings for each in (*it.batch.processed, *it.log.processed)}
    assert seen == {record.text for record in requests(10)} | {logged}
    assert (run.traffic.utterances, run.unlabelled) == (3, 1)
    assert (run.traffic.routing.right, run.traffic.routing.misrouted) == pytest.approx((2 / 3, 1 / 3))
    assert [row.text for row in project.runs.log(traffic=True, only="errors").rows] == ["shut my account now"]


def test_a_long_log_is_sampled_once_for_all_folds(project, trainings, monkeypatch):
    monkeypatch.setattr("intentry.model.examples.MAX_LOG", 20)
    add(project, [*requests(5), *(Record(record.text) for record in requests(20, start=5))])
    train(project)
    [log] = {frozenset(each.text for each in examples.log.processed) for examples in trainings}
    assert len(log) == 20


def test_a_training_preprocesses_and_encodes_each_text_once(project, encoder, tmp_path, monkeypatch):
    records = [*requests(5), *(Record(record.text) for record in requests(3, start=5))]
    add(project, records * 2)
    cleaned = project.workspace.corpus().cleaned
    monkeypatch.setenv("INTENTRY_CACHE", str(tmp_path / "empty"))
    processed, encoded = Counter(), Counter()
    process, encode = Preprocessor.process, type(encoder).encode
    monkeypatch.setattr(Preprocessor, "process", lambda self, text: processed.update([text]) or process(self, text))
    monkeypatch.setattr(type(encoder), "encode", lambda self, texts: encoded.update(texts) or encode(self, texts))
    project.train()
    assert {processed[record.text] for record in records} == {encoded[text] for text in cleaned} == {1}


def test_renaming_merging_and_relabelling_are_no_change_in_the_detector(project):
    slip = Record("pay my bill for my sister", ("book_flight",))
    add(project, [*requests(15), slip])
    first = train(project)
    [mistake] = project.runs.mistakes()
    assert (mistake.text, mistake.labelled, mistake.proposed) == (slip.text, "book_flight", "pay_bill")
    assert first.intent_ids["pay_bill"] == mistake.proposed_id
    assert project.runs.log(limit=1).rows[0].id == mistake.utterance_id

    project.labels.move(Selection(utterances=mistake.members, read=True), mistake.labelled_id, mistake.proposed_id)
    assert project.runs.mistakes() == []
    project.intents.edit("pay_bill", name="billing")
    project.intents.merge("book_flight", "close_account")
    change = train(project).change
    assert (change.utterances, change.better, change.worse, change.verdict) == (46, [], [], "noise")


def test_domains_take_every_intent_of_an_utterance_into_account(project):
    both = Record("pay my bill and book a flight", ("pay_bill", "book_flight"))
    add(project, [*requests(8), both])
    for intent, domain in {"pay_bill": "bank", "close_account": "bank", "book_flight": "travel"}.items():
        project.intents.edit(intent, domain=domain)
    train(project, level="domain")
    assert project.runs.detector().info.examples_per_intent == {"bank": 17, "travel": 9}
    assert project.runs.detector().test(requests(2, start=20)).accuracy == 1, "intents stand for their domains"


def test_the_last_runs_keep_their_models_in_the_project(location, tmp_path, monkeypatch):
    monkeypatch.setattr("intentry.project.learning.runs._MODELS_KEPT", 2)
    with Project(location, create=True) as project:
        with pytest.raises(NotFoundError, match="not been trained"):
            project.runs.explain("pay my bill")
        add(project, requests(2))
        train(project), train(project)
        project.intents.edit("pay_bill", name="billing")
        train(project)
        project.copy_to(tmp_path / "copy.intentry")
        shutil.rmtree(project.workspace.own_cache, ignore_errors=True)

    with Project(tmp_path / "copy.intentry") as copy:
        assert [copy.runs.explain("pay my bill", run).prediction.best for run in (2, None)] == ["pay_bill", "billing"]
        zipfile.ZipFile(copy.runs.download(tmp_path / "model.zip", 2)).extractall(tmp_path)
        assert "pay_bill" in Detector.load(tmp_path / "model").intents
        assert copy.runs.detector(1) is None
        with pytest.raises(NotFoundError, match="Run 1 no longer has its model"):
            copy.runs.download(tmp_path / "again.zip", 1)


def test_a_model_that_the_first_version_left_in_the_cache_moves_into_the_project(tmp_path):
    restore("0001-team.intentry.gz", tmp_path / "old.intentry", tmp_path)
    with Project(tmp_path / "old.intentry") as project:
        folder = (
            project.workspace.own_cache
            / f"models/{project.workspace.store.results.latest('run').payload['model']:012x}"
        )
        shutil.copytree(released := Path(__file__).parents[2] / "model/fixtures/model-v1", folder)
        assert project.runs.detector().intents == Detector.load(released).intents
    shutil.rmtree(folder)
    with Project(tmp_path / "old.intentry") as project:
        assert project.runs.explain("pay my bill").prediction == Detector.load(released).predict(["pay my bill"])[0]
        assert project.runs.detector(1) is None


def test_the_output_is_checked_before_any_training(project, trainings):
    add(project, requests(5))
    with pytest.raises(ConflictError, match="left alone"):
        train(project, project.location.path)
    assert trainings == []


def test_a_read_only_project_shows_its_mistakes_and_refuses_training_at_once(project, trainings, monkeypatch):
    add(project, [*requests(8), slip := Record("pay my bill for my sister", ("book_flight",))])
    project.workspace.corpus()
    monkeypatch.setattr(project.workspace.store.database, "writable", False)
    project.suggestions.refresh("none")
    assert [mistake.text for mistake in project.runs.mistakes()] == [slip.text]
    with pytest.raises(StorageError, match="read-only"):
        train(project)
    assert trainings == []


def test_an_interrupted_training_leaves_nothing(project, tmp_path):
    class CtrlC(Reporter):
        def update(self, step, done, total):
            if step == "Reviewing the labels":
                raise KeyboardInterrupt

    add(project, requests(5))
    with reporting_to(CtrlC()), pytest.raises(KeyboardInterrupt):
        train(project, tmp_path / "model")
    assert project.runs.list() == []
    assert not (tmp_path / "model").exists()


def test_training_suggests_the_label_that_a_two_request_utterance_lacks(project):
    halves = list(zip(requests(30)[:30], requests(30, start=40)[60:], strict=True))
    joined = [Record(f"{bill.text} and {flight.text}", ("pay_bill", "book_flight")) for bill, flight in halves]
    add(project, [*requests(30), *joined[1:], replace(joined[0], intents=("pay_bill",))])
    train(project)
    [suggestion] = project.suggestions.list()
    assert (suggestion.text, suggestion.labelled, suggestion.intent) == (joined[0].text, ["pay_bill"], "book_flight")
    assert project.records([suggestion.utterance_id])[0].intents == ("pay_bill",)


def test_a_decision_on_a_suggestion_covers_its_family_and_can_be_undone(project):
    texts = ["pay for my flight", "Pay for my flight!", "pay the bill"]
    add(project, [*(Record(text, ("pay_bill",)) for text in texts), Record("fly me", ("book_flight",))])
    flight = project.workspace.state().intent("book_flight").id
    scores = zip(project.records([1, 2, 3]), ({"book_flight": score} for score in (0.9, 0.8, 0.6)), strict=True)
    keep_review(project.workspace, scores, {"book_flight": flight})

    accepted = project.suggestions.accept([(1, flight)])
    project.suggestions.refuse([[3, flight]])
    assert [(record.intents, record.refused) for record in project.records([1, 2, 3])] == [
        (("book_flight", "pay_bill"), ()),
        (("book_flight", "pay_bill"), ()),
        (("pay_bill",), ("book_flight",)),
    ]
    assert project.suggestions.list() == []
    assert project.suggestions.accept([(3, flight)]).skipped == 1

    project.history.undo(accepted.event)
    assert [suggestion.members for suggestion in project.suggestions.list("book_flight")] == [[1, 2]]
