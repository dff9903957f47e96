"""A detector's answers, from their import to a person's decision."""

import json

import pytest
from typer.testing import CliRunner

from intentry.cli.app import app
from intentry.core.errors import InputError, NotFoundError
from intentry.project.opinions import Origin
from tests.calls import labelled, one, project_with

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


def test_an_unknown_proposer_is_told_the_known_ones(project):
    with pytest.raises(NotFoundError, match=f"Choose from {FILE}"):
        project.suggestions.list(proposer="other.jsonl")


def test_the_command_lists_and_accepts_them_with_no_label_to_train_on(project):
    def command(*flags):
        return CliRunner().invoke(app, ["suggestions", str(project.location), *flags])

    assert isinstance(error := command().exception, InputError) and FILE in str(error)
    assert "settle up" in command("--proposer", FILE).output
    assert "Accepted 2 suggestions" in command("--proposer", FILE, "--accept-above", "0.75").output
    opinions = project.workspace.state().labels.opinions.values()
    assert [vote.origin for said in opinions for _, it in said for vote in it.votes] == [Origin.BULK] * 2
