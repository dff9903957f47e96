import csv

import pytest

from intentry import Project, Record
from intentry.core.errors import InputError, NotFoundError, TooFewExamplesError
from intentry.core.records import Mark
from intentry.model.evaluation.report import Basis
from intentry.project.selection import Selection
from tests.calls import add, bulk, labelled, one, project_with

OPENERS = ["", "I want to ", "can I ", "please ", "I need to ", "help me "]
TOPICS = {
    "bill": ["pay my bill", "pay the bill today"],
    "invoice": ["pay my invoice online", "pay this invoice online"],
    "flight": ["book a flight", "book a cheap flight"],
    "password": ["reset my password", "reset the forgotten password"],
}
LOG = [opener + text for texts in TOPICS.values() for text in texts for opener in OPENERS]
BILL, INVOICE, FLIGHT, PASSWORD = 1, 13, 25, 37  # each topic's first utterance
CHATTER = ["thanks", "thank you", "thanks a lot", "thank you so much", "many thanks"]


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry", LOG) as made:
        made.discover(encoder="none", clusters=4)
        yield made


def cluster(project, utterance):
    return project.clusters.by_utterance()[utterance]


def answer(project, one, other, same):
    return project.tidy.answer(cluster(project, one), cluster(project, other), same=same)


def asked(project):
    return [set(question.clusters) for question in project.tidy.questions(50).questions]


def test_the_first_question_is_about_the_clusters_most_alike_and_shows_their_own_members(project):
    [question] = project.tidy.questions().questions
    assert set(question.clusters) == {cluster(project, BILL), cluster(project, INVOICE)}
    for id_, side in zip(question.clusters, question.sides, strict=True):
        assert {cluster(project, LOG.index(text) + 1) for text in side.examples} == {id_}
    assert all(it.key != question.key for it in project.tidy.questions(9, skip=[question.key]).questions)


def test_answers_undo_in_any_order(location):
    with project_with(location, LOG) as project:
        project.discover(encoder="none", clusters=4)
        first, second = answer(project, BILL, INVOICE, True), answer(project, FLIGHT, PASSWORD, True)
        assert project.clusters.list().total == 2
        project.history.undo(first.event)
        assert cluster(project, BILL) != cluster(project, INVOICE)
        assert cluster(project, FLIGHT) == cluster(project, PASSWORD)
        project.history.undo(second.event)
        assert project.clusters.list().total == 4
        assert not labelled(project)


@pytest.mark.parametrize("method", ["semantic", "lexical"])
def test_same_survives_an_import_and_a_new_discovery(project, method):
    answer(project, BILL, FLIGHT, True)
    add(project, [f"{text} now" for text in LOG], name="more.csv")
    project.discover(method=method, clusters=4)
    assert cluster(project, BILL) == cluster(project, FLIGHT) == cluster(project, len(LOG) + FLIGHT)
    assert cluster(project, BILL) != cluster(project, PASSWORD)


def test_different_is_not_asked_again_and_parts_a_coarser_discovery(project):
    answer(project, BILL, INVOICE, False)
    assert {cluster(project, BILL), cluster(project, INVOICE)} not in asked(project)
    project.discover(clusters=3)
    assert {cluster(project, it) for it in range(BILL, INVOICE)}.isdisjoint(
        cluster(project, it) for it in range(INVOICE, FLIGHT)
    )
    assert {cluster(project, BILL), cluster(project, INVOICE)} not in asked(project)


def test_a_joined_clusters_id_still_finds_it_and_a_later_answer_wins(project):
    ids = [cluster(project, it) for it in (BILL, INVOICE)]
    project.tidy.answer(*ids, same=True)
    assert project.tidy.answer(*ids, same=True).event is None
    project.tidy.answer(*ids, same=False)
    assert [cluster(project, it) for it in (BILL, INVOICE)] == ids
    with pytest.raises(NotFoundError, match="no cluster 999"):
        project.tidy.answer(ids[0], 999, same=True)
    with pytest.raises(InputError, match="twice"):
        project.tidy.answer(ids[0], ids[0], same=True)


def test_a_split_by_hand_outranks_earlier_answers(project):
    answer(project, BILL, INVOICE, True)
    project.clusters.split(cluster(project, BILL))
    assert project.clusters.list().total == 4
    answer(project, FLIGHT, PASSWORD, True)
    assert project.clusters.list().total == 3


def test_a_cluster_is_asked_about_as_an_existing_intent(project):
    add(project, [Record("book me a flight", ("travel",)), Record("book one flight", ("travel",))], name="bot.csv")
    question = project.tidy.questions().questions[0]
    assert (question.clusters, question.sides[1].name) == ([cluster(project, FLIGHT)], "travel")
    refused = project.tidy.answer_intent(question.clusters[0], "travel", same=False)
    assert not project.tidy.questions(pairs=False).questions
    assert "travel" not in [it.name for it in project.acting(dry_run=True).draft().intents]
    project.history.undo(refused.event)
    outcome = project.tidy.answer_intent(question.clusters[0], "travel", same=True)
    assert outcome.changed == len(labelled(project)) - 2 == 12
    assert project.stats().drafted == 0


def test_draft_is_one_change_that_leaves_chatter_and_peoples_work_alone(tmp_path):
    personal = [f"this is Dana Smith, on 202 555 0143, track my {it} parcel" for it in ("red", "old", "big", "own")]
    with project_with(tmp_path / "calls.intentry", LOG + CHATTER + personal) as project:
        project.discover(encoder="none", clusters=6)
        project.labels.mark(one(BILL), Mark.OUT_OF_SCOPE)
        trial, drafted = project.acting(dry_run=True).draft(), project.draft()
        assert (trial.summary, trial.intents) == (drafted.summary, drafted.intents)
        said = labelled(project)
        assert (said[BILL], said[BILL + 1], said[FLIGHT]) == ("out_of_scope", "pay-bill", "book-flight")
        assert said.keys().isdisjoint(range(len(LOG) + 1, len(LOG + CHATTER) + 1))
        stats = project.stats()
        assert (stats.drafted, stats.labelled) == (drafted.changed, 0)
        intents = project.intents.all()
        assert len(intents) == 5
        assert all(it.domain and "“" in it.description for it in intents)
        assert not any(word in repr(intents).lower() for word in ("dana", "smith", "0143"))
        assert project.draft().event is None
        project.history.undo(drafted.event)
        assert (project.intents.all(), labelled(project)) == ([], {BILL: "out_of_scope"})


def test_a_cluster_that_only_may_be_an_existing_intent_waits_for_an_answer(project, monkeypatch):
    monkeypatch.setattr("intentry.project.exploring.drafting._ALMOST_SURE", 1)
    add(project, [Record("book me a flight", ("travel",)), Record("book a flight now", ("travel",))], name="bot.csv")
    assert "1 cluster may belong to existing intents" in project.draft().summary
    assert FLIGHT + 1 not in labelled(project)
    project.tidy.answer_intent(cluster(project, FLIGHT), "travel", same=False)
    assert [it.name for it in project.draft().intents] == ["book-flight"]


def test_a_deleted_intent_is_not_drafted_again(project):
    project.draft()
    project.intents.delete("book-flight")
    assert project.draft().event is None


def test_same_merges_drafted_intents_and_never_two_of_peoples(project):
    project.draft()
    outcome = answer(project, BILL, INVOICE, True)
    assert labelled(project)[BILL] == labelled(project)[INVOICE]
    project.history.undo(outcome.event)
    for first in (BILL, INVOICE):
        project.labels.add(bulk(*range(first, first + 12)), labelled(project)[first])
    answer(project, BILL, INVOICE, True)
    assert labelled(project)[BILL] != labelled(project)[INVOICE]


@pytest.mark.parametrize(
    ("act", "label"),
    [
        (lambda labels: labels.answer(one(BILL), ["book-flight"]), "book-flight"),
        (lambda labels: labels.add(bulk(BILL), "book-flight"), "book-flight"),
        (lambda labels: labels.add(bulk(BILL), "pay-bill"), "pay-bill"),
        (lambda labels: labels.move(one(BILL), "pay-bill", "book-flight"), "book-flight"),
        (lambda labels: labels.mark(bulk(BILL), Mark.IGNORED), "ignored"),
        (lambda labels: labels.judge("pay-bill", no=Selection(utterances=[BILL])), None),
        (lambda labels: labels.remove(one(BILL), "pay-bill"), None),
    ],
)
def test_anyone_overrules_a_drafted_label_without_a_disagreement(project, act, label):
    drafted = project.draft().changed
    outcome = act(project.acting(author="second", editor=False).labels)
    stats = project.stats()
    assert labelled(project).get(BILL) == label
    assert (stats.disputed, stats.conflicts, stats.drafted) == (0, 0, drafted - outcome.changed)
    assert "(draft)" not in outcome.summary
    project.history.undo(outcome.event)
    assert project.stats().drafted == drafted


def test_new_members_inherit_a_drafted_label_as_drafted(project):
    project.draft()
    add(project, ["Pay my bill!"], name="more.csv")
    assert (labelled(project)[len(LOG) + 1], project.stats().labelled) == ("pay-bill", 0)


def test_drafted_labels_reach_no_bot_and_come_back_from_a_table_as_drafted(project, tmp_path):
    drafted = project.draft().changed
    with pytest.raises(TooFewExamplesError, match="only drafted"):
        project.export("rasa", tmp_path / "nlu.yml")
    project.labels.add(one(FLIGHT), "book-flight")
    report = project.export("rasa", tmp_path / "nlu.yml")
    assert (report.utterances, report.intents) == (1, 1)
    assert "pay" not in (tmp_path / "nlu.yml").read_text()
    assert project.export("rasa", tmp_path / "all.yml", drafted=True).intents == 4
    project.export("csv", table := tmp_path / "all.csv")
    with table.open(encoding="utf-8-sig") as file:
        assert sum(row["drafted"] == "yes" for row in csv.DictReader(file)) == drafted - 1
    project.import_files([table])
    assert (project.stats().drafted, project.stats().utterances) == (drafted - 1, len(LOG))


def test_drafted_labels_train_but_only_peoples_give_a_headline(project, tmp_path):
    project.draft()
    run = project.train()
    assert (run.headline, run.report.basis, run.drafted) == (None, Basis.DRAFT, len(LOG))
    assert "no person gave those labels" in run.report.caption
    assert project.runs.detector().predict(["can you book a flight"])[0].best == "book-flight"
    assert project.runs.list()[0].figures == {}
    confirmed = [id_ for id_ in range(1, len(LOG) + 1) if id_ % 3]
    for id_ in confirmed:
        project.labels.add(one(id_), labelled(project)[id_])
    run = project.train()
    assert run.headline.basis is Basis.CROSS_VALIDATION
    assert {row.id for row in project.runs.log().rows} == set(confirmed)


def test_a_project_with_one_cluster_has_no_question_and_still_drafts(tmp_path):
    with Project(tmp_path / "one.intentry", create=True) as project:
        add(project, LOG[:12])
        with pytest.raises(NotFoundError, match="no clusters"):
            project.draft()
        project.discover(encoder="none", clusters=1)
        assert project.tidy.questions().little_left
        assert [it.name for it in project.draft().intents] == ["pay-bill"]
