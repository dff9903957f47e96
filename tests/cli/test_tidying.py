import json

import pytest
from typer.testing import CliRunner

from intentry.cli.app import app
from intentry.core.errors import InputError
from tests.project.exploring.test_tidy_and_draft import LOG


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments, typed=None):
        result = CliRunner().invoke(app, [command, "p.db", *map(str, arguments)], typed, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    (tmp_path / "log.txt").write_text("\n".join(LOG))
    run("import", "log.txt", "--language", "en")
    run("discover", "--encoder", "none", "--clusters", 4)
    return run


def test_tidy_lists_questions_and_takes_answers_by_flag(run):
    pair = run("tidy", "--json")[0]["clusters"]
    assert "Kept" in run("tidy", "--different", *pair)
    assert pair not in [question["clusters"] for question in run("tidy", "--json")]
    assert "(24 utterances)" in run("tidy", "--same", *pair)
    assert run("clusters", "--json")["total"] == 3


@pytest.mark.parametrize(("typed", "clusters"), [("y\n", 3), ("what\ny\nq\n", 3), ("s\nu\ny\n", 3), ("", 4)])
def test_tidy_asks_until_its_input_ends(run, typed, clusters):
    assert run("tidy", typed=typed).splitlines()[-1].startswith(f"{clusters} clusters, after")


def test_draft_then_train_says_what_its_score_is_not(run):
    assert "Nothing was saved" in run("draft", "--dry-run")
    assert run("intents", "--json") == []
    assert run("draft").splitlines()[-1].startswith("Drafted 4 intents")
    trained = run("train", "-o", "model")
    assert "That is not its accuracy" in trained
    assert not any(words in trained for words in ("Routed rightly", "Misrouted", "1.000", "unlabelled log"))


def test_intents_are_created_renamed_described_and_merged(run):
    first = run("clusters", "--json")["clusters"][0]["id"]
    assert "with 12 utterances" in run("intents", "--create", "one", "--cluster", first)
    run("intents", "--create", "two", "--domain", "money")
    run("intents", "--rename", "two", "paying")
    run("intents", "--describe", "paying", "Wants to pay.")
    run("intents", "--merge", "one", "paying")
    [intent] = run("intents", "--json")
    assert [intent[it] for it in ("name", "description", "domain", "utterances")] == [
        "paying",
        "Wants to pay.",
        "money",
        12,
    ]
    with pytest.raises(InputError, match="go with --create"):
        run("intents", "--cluster", first)
