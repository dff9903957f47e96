"""Suggestions from descriptions and from outside, their audit, and their accuracy."""

import csv
import json

import numpy as np
import pytest
from scipy import sparse
from typer.testing import CliRunner

from intentry import Query
from intentry.cli.app import app
from intentry.core.errors import InputError, TooFewExamplesError
from intentry.detect import second_opinion
from intentry.formats import ReadOptions
from intentry.model.evaluation.report import Basis
from intentry.project.feature_space import choose_encoder
from intentry.project.proposers import add_suggestions
from tests.calls import labelled, one, project_with

THINGS = ["bill", "balance", "invoice", "fee", "charge", "rent", "loan", "fine", "tax", "premium"]
WORDINGS = {"pay": "please pay my {}", "cancel": "cancel and stop the {}", "explain": "explain what this {} means"}
TRUTH = dict(enumerate((intent for intent in WORDINGS for _ in THINGS), start=1))
TEXTS = [wording.format(thing) for wording in WORDINGS.values() for thing in THINGS]
SLIPS = {1: "cancel", 12: "explain", 23: "pay"}


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry", TEXTS) as made:
        choose_encoder(made.workspace, "none")
        yield made


def outside(project, answers, name="llm"):
    file = project.location.path.with_name(f"{name}.csv")
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([("text", "label"), *((TEXTS[id_ - 1], said) for id_, said in answers.items())])
    return project.import_files(file, ReadOptions(as_suggestions=name))


def command(project, *flags):
    return CliRunner().invoke(app, ["suggestions", str(project.location), *flags])


def test_names_and_descriptions_start_the_list_the_queue_and_find_more(project):
    ids = {name: project.intents.create(name).intent for name in ("PayMy", "cancel_and_stop", "third")}
    project.intents.edit("third", description="explain what this means")
    names = dict(zip(WORDINGS, ids, strict=True))
    with pytest.raises(TooFewExamplesError, match=r"descriptions .* intentry suggestions .*calls\.intentry"):
        project.train()
    listed = json.loads(command(project, "--refresh", "--json").stdout)
    assert {it["utterance_id"]: it["intent"] for it in listed} == {id_: names[it] for id_, it in TRUTH.items()}
    hinted = {it.family.id: it.suggestions[0].intent for it in project.queue.next(30) if it.suggestions}
    assert len(hinted) >= 20 and hinted == {id_: ids[names[TRUTH[id_]]] for id_ in hinted}
    assert {TRUTH[it.id] for it in project.feedback.round(Query(intent="third"), limit=5).families} == {"explain"}
    assert labelled(project) == {}


def test_what_the_audit_agrees_with_is_one_change_that_no_score_counts_as_peoples(project):
    outside(project, TRUTH | SLIPS)
    revision, outcome = project.revision, json.loads(command(project, "--accept-agreed", "--json").stdout)[0]
    assert labelled(project) == {id_: intent for id_, intent in TRUTH.items() if id_ not in SLIPS}
    assert (project.revision, outcome["changed"]) == (revision + 1, 27) and "of llm" in outcome["summary"]
    opinions = project.workspace.state().labels.opinions.values()
    assert {vote.origin for said in opinions for _, it in said for vote in it.votes} == {"suggested by llm"}
    run = project.train()
    assert (project.stats().labelled, run.basis, run.headline) == (0, Basis.DRAFT, None)
    project.history.undo(outcome["event"])
    assert labelled(project) == {}


def test_the_queue_offers_what_the_audit_doubts_first_with_both_answers_and_no_default(project):
    outside(project, TRUTH | SLIPS)
    first = project.queue.next(5)[:3]
    hints = {it.family.id: [(project.intents.get(h.intent).name, h.score) for h in it.suggestions[:2]] for it in first}
    assert hints == {id_: [(slip, None), (TRUTH[id_], None)] for id_, slip in SLIPS.items()}


def test_bulk_acceptance_gives_way_to_people_and_keeps_out_of_the_sample(project):
    outside(project, TRUTH)
    project.sample.draw(3)
    sampled = set(project.workspace.state().sample)
    refused, other = sorted(set(range(1, 11)) - sampled)[:2]
    project.suggestions.refuse([(refused, project.intents.get("pay").id)], proposer="llm")
    project.labels.add(one(other), "cancel")
    project.suggestions.accept_agreed()
    expected = {id_: it for id_, it in TRUTH.items() if id_ not in {*sampled, refused}}
    assert labelled(project) == expected | {other: "cancel"}


def test_two_proposers_that_each_agree_with_their_own_audit_but_not_with_each_other_label_nothing(project):
    outside(project, TRUTH)
    swapped = {"pay": "cancel", "cancel": "pay", "explain": "explain"}
    outside(project, {id_: swapped[it] for id_, it in TRUTH.items()}, "bot")
    project.suggestions.accept_agreed()
    assert labelled(project) == {id_: it for id_, it in TRUTH.items() if it == "explain"}


@pytest.mark.parametrize("answers", [dict.fromkeys(TRUTH, "pay"), {1: "pay", 11: "cancel"}, {1: "none"}])
def test_an_audit_with_nothing_to_compare_accepts_nothing(project, answers):
    outside(project, answers)
    assert project.suggestions.accept_agreed().event is None


def test_accuracy_and_confusions_come_from_the_sample_alone(project):
    outside(project, TRUTH | SLIPS | {2: "cancel", 30: "none"})
    project.labels.answer(one(1), ["pay"])
    assert project.suggestions.reports()[0].accuracy is None
    project.sample.draw(30)
    for id_, intent in TRUTH.items():
        project.sample.answer(id_, [intent])
    found = project.suggestions.reports()[0].accuracy
    assert (found.utterances, found.share, found.low, found.high) == pytest.approx(
        (30, 25 / 30, 0.664, 0.927), abs=1e-3
    )
    confusions = {(*it.answered, *it.suggested): it.utterances for it in found.confusions}
    assert confusions == {("pay", "cancel"): 2, ("cancel", "explain"): 1, ("explain", "pay"): 1, ("explain",): 1}
    assert "83% right (95% interval 66% to 93%)" in command(project, "--report").output


def test_suggestions_follow_a_merge_and_go_with_a_deleted_intent(project):
    pay, cancel, explain = (project.intents.create(name).intent for name in WORDINGS)
    add_suggestions(project.workspace, "llm", {1: {pay: 0.5}, 2: {explain: None}})
    add_suggestions(project.workspace, "llm", {1: {cancel: 0.9}, 3: {}})
    project.intents.merge("cancel", "pay")
    project.intents.delete("explain")
    found = project.suggestions.list(proposer="llm")
    assert [(it.utterance_id, it.intent, it.probability) for it in found] == [(1, "pay", 0.9), (3, None, None)]
    project.suggestions.accept([(3, None)], proposer="llm")
    assert labelled(project) == {3: "out_of_scope"}


def test_a_threshold_needs_scores_and_does_not_overrule_the_audit(project):
    outside(project, TRUTH)
    with pytest.raises(InputError, match="have no scores"):
        project.suggestions.accept_above(0.5, proposer="llm")
    project.suggestions.accept_agreed("pay")
    cancel = project.intents.get("cancel").id
    add_suggestions(project.workspace, "bot", {1: {cancel: 0.9}, 11: {cancel: 0.9}, 12: {cancel: 0.4}})
    project.suggestions.accept_above(0.5, proposer="bot")
    assert labelled(project) == dict.fromkeys(range(1, 11), "pay") | {11: "cancel"}


@pytest.mark.parametrize("seed", range(3))
def test_the_second_opinion_equals_fitting_each_fold_afresh(seed):
    random = np.random.default_rng(seed)
    vectors, classes = random.normal(size=(40, 5)).astype(np.float32), random.permutation(40) % 3
    found = second_opinion.out_of_fold_log_odds(vectors, sparse.csr_array(np.eye(3)[classes]))
    folds, centred = np.random.default_rng(0).permutation(40) % 10, vectors - vectors.mean(axis=0)
    for row, point in enumerate(centred):
        rest, its = centred[folds != folds[row]], classes[folds != folds[row]]
        means = np.array([rest[its == it].sum(axis=0) / ((its == it).sum() + 0.5) for it in range(3)])
        within = (rest - means[its]).T @ rest / len(rest)
        inverse = np.linalg.inv((within + np.trace(within) / 5 * np.eye(5)) / 2)
        distances = np.array([(point - mean) @ inverse @ (point - mean) for mean in means])
        assert found[row] - found[row, 0] == pytest.approx((distances[0] - distances) / 10, abs=1e-4)
