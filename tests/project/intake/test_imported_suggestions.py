"""A detector's answers and outside labels, from their import to a person's decision."""

import json

import pytest
from typer.testing import CliRunner

from intentry.cli.app import app
from intentry.core.errors import InputError, NotFoundError
from intentry.formats import ReadOptions
from intentry.project.intake.preview import preview_import
from tests.calls import CALLS, labelled, one, project_with

ANSWERS = {"fly to Oslo": {"book": 0.9}, "book and pay": {"book": 0.8, "pay": 0.4}, "settle up": {"pay": 0.7}}
FILE = "answers.jsonl"


@pytest.fixture
def project(tmp_path):
    rows = ({"text": text, "intents": [*it], "best": next(iter(it)), "scores": it} for text, it in ANSWERS.items())
    (tmp_path / FILE).write_text("\n".join(map(json.dumps, rows)))
    with project_with(tmp_path / "calls.intentry") as project:
        project.import_files(tmp_path / FILE)
        yield project


def offered(project):
    return [(it.text, it.intent) for it in project.suggestions.list(proposer=FILE)]


def test_they_are_listed_until_someone_decides(project):
    fly, book, settle, pay = project.suggestions.list(proposer=FILE)
    assert [it.probability for it in (fly, book, settle, pay)] == [0.9, 0.8, 0.7, 0.4]
    project.labels.add(one(fly.utterance_id), "pay")
    project.suggestions.refuse([(settle.utterance_id, settle.intent_id)], proposer=FILE)
    accepted = project.suggestions.accept([(book.utterance_id, book.intent_id)], proposer=FILE)
    assert labelled(project) == {fly.utterance_id: "pay", book.utterance_id: "book"}
    assert offered(project) == [("book and pay", "pay")]
    project.history.undo(accepted.event)
    assert offered(project) == [("book and pay", "book"), ("book and pay", "pay")]


def test_they_follow_a_merge_even_if_a_new_intent_takes_the_old_name(project):
    project.intents.merge("pay", "book")
    project.intents.create("pay")
    assert {intent for _, intent in offered(project)} == {"book"}


def test_an_unknown_proposer_is_told_the_known_ones(project):
    with pytest.raises(NotFoundError, match=f"Choose from {FILE}"):
        project.suggestions.list(proposer="other.jsonl")


def test_no_route_accepts_them_in_bulk(project):
    def command(*flags):
        return CliRunner().invoke(app, ["suggestions", str(project.location), *flags])

    assert "settle up" in command("--proposer", FILE).output
    for flags in (["--accept-above", "0"], ["--accept-agreed"]):
        for whose in ([], ["--proposer", FILE]):
            assert isinstance(command(*whose, *flags).exception, InputError)
    pairs = [(it.utterance_id, it.intent_id) for it in project.suggestions.list(proposer=FILE)]
    for some, read in ((pairs, False), (pairs + [(id_, 1) for id_ in range(100, 130)], True)):
        with pytest.raises(InputError, match="never accepted in bulk"):
            project.suggestions.accept(some, read=read, proposer=FILE)
    assert labelled(project) == {}


@pytest.fixture
def load(tmp_path):
    def load(content, name="labels.csv", **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return project.import_files(tmp_path / name, ReadOptions(**options))

    with project_with(tmp_path / "other.intentry") as project:
        load.project = project
        load.said = lambda: [(it.text, it.intent, it.probability) for it in project.suggestions.list(proposer="llm")]
        yield load


LINE = {"text": "a", "intents": ["pay"], "best": "pay", "scores": {"pay": 0.9}, "entities": [], "model": "m"}
CALL = {"conversation": "c", "intents": ["pay"], "turns": 3, "requests": [LINE | {"conversation": "c", "turn": 1}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", [LINE]),
        ("a.json", json.dumps([LINE])),
        ("a.jsonl", [CALL]),
        ("a.jsonl", [CALL, CALL | {"conversation": "d", "intents": [], "requests": []}]),
        ("a.csv", "Text,Intents,Best\na,['pay'],pay\n"),
        ("a.csv", 'text;best;scores.pay\na;pay;"0,9"\n'),
    ],
)
def test_a_detectors_answers_stay_its_own_in_any_shape_and_under_any_name(load, name, content):
    load(content, name, as_suggestions="llm")
    assert [(it.name, it.kind) for it in load.project.suggestions.reports()] == [("llm", "own answers")]
    assert ([said[:2] for said in load.said()], labelled(load.project)) == ([("a", "pay")], {})


@pytest.mark.parametrize(
    ("content", "scores"),
    [
        ("text,label,confidence\na,x,0.9\nb,y,0.4\n", [0.9, 0.4]),
        ("text,intent,Intent score\na,x,90\nb,y,0.5\n", [0.9, 0.005]),
        ('text;label;score\na;x;90%\nb;y;"0,4"\n', [0.9, 0.4]),
        ("text,label,predicted_intent,prob\na,z,x,0.9\nb,z,y,\n", [0.9, None]),
        ("text,label,sentiment_score\na,x,0.9\nb,y,0.4\n", [None, None]),
        ("text,label,score\na,x,5\nb,y,1\n", [None, None]),
        ("text,label,confidence\na,x,high\nb,y,low\n", [None, None]),
        (
            [{"text": t, "intent": {"name": n, "confidence": c}} for t, n, c in [("a", "x", 0.9), ("b", "y", 0.4)]],
            [0.9, 0.4],
        ),
        ([{"text": t, "label": n, "scores": {"x": 0.9, "y": 0.4}} for t, n in ["ax", "by"]], [0.9, 0.4]),
    ],
)
def test_outside_labels_come_with_any_scores(load, content, scores):
    load(content, "a.csv" if isinstance(content, str) else "a.jsonl", as_suggestions="llm")
    assert (load.said(), labelled(load.project)) == (list(zip("ab", "xy", scores, strict=True)), {})


def test_an_empty_cell_is_no_answer_and_none_is_no_intent(load):
    report = load("text,label,score\na,x;y,0.9;0.4\nb,,\nc,None,0.3\n", as_suggestions="llm")
    assert (load.said(), report.new_intents) == ([("a", "x", 0.9), ("a", "y", 0.4), ("c", None, None)], ["x", "y"])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,answer\na,x\n", {"as_suggestions": "llm"}, "no labels to take"),
        ("text,label\na,x\n", {"as_suggestions": "detector"}, "is taken"),
        ("text,label\na,x\n", {"as_suggestions": " "}, "needs a name"),
        ("text,label,p\na,x,-3\n", {"as_suggestions": "llm", "score_column": "p"}, "row 2 has '-3'"),
    ],
)
def test_what_cannot_be_taken_is_refused_whole(load, content, options, message):
    with pytest.raises(InputError, match=message):
        load(content, **options)
    assert load.project.stats().reduction.original == len(CALLS)


def test_rows_that_are_here_get_suggestions_that_undo_takes_back(load, tmp_path):
    project, text = load.project, CALLS[5]
    first = load(f"text,label\n{text},balance\n", as_suggestions="llm")
    shown = preview_import(project.workspace, [tmp_path / "labels.csv"], ReadOptions(as_suggestions="llm"))[0]
    assert (first.files[0].added, first.suggested, shown.known, shown.suggested, shown.labelled) == (0, 1, 1, 1, 0)
    assert load(f"text,label\n{text},balance\n", as_suggestions="llm").suggested == 0
    second = load(f"text,label\n{text},pay\n", as_suggestions="llm")
    assert load.said() == [(text, "pay", None)]
    project.history.undo(second.outcome.event)
    assert load.said() == [(text, "balance", None)]
    undone = project.history.undo(first.outcome.event)
    assert (project.suggestions.proposers(), project.workspace.state().intents) == ([], {})
    project.history.undo(undone.event)
    assert load.said() == [(text, "balance", None)]


def test_undoing_an_import_keeps_the_intents_that_another_proposer_suggests(load):
    first = load(f"text,label\n{CALLS[5]},balance\n", as_suggestions="bot")
    load(f"text,label\n{CALLS[5]},balance\n", as_suggestions="llm")
    load.project.history.undo(first.outcome.event)
    assert load.said() == [(CALLS[5], "balance", None)]


def test_a_file_of_suggestions_finds_its_rows_in_several_earlier_files(load):
    load("text\nlost my card\nnew address\nopening hours\n", "later.csv")
    report = load(f"text,label\nnew address,move\n{CALLS[5]},balance\n", as_suggestions="llm")
    assert (report.files[0].added, report.suggested) == (0, 2)
