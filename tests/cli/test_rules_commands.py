import json

import pytest
from typer.testing import CliRunner

from intentry.cli.app import app
from intentry.core.errors import InputError


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    texts = ["pay my bill", "pay my invoice", "fly to Boston", "fly to Denver", "fly to Austin"]
    (tmp_path / "log.csv").write_text("\n".join(["text", *texts]))
    run("import", "p.db", "log.csv", "--language", "en")
    return run


def families(run):
    return json.loads(run("stats", "p.db", "--json"))["families"]


def test_explain_shows_each_stage_and_the_rules_that_fired(run):
    lines = [" ".join(line.split()) for line in run("explain", "p.db", "uh pay $5 [bold]").splitlines()]
    assert "rule fillers pay $5 [bold]" in lines
    assert "entity money $5 = 5 dollars (at 7-9)" in lines
    assert "with entities pay <money> bold" in lines


def test_a_rule_is_tried_previewed_added_listed_and_removed(run):
    assert "my bill" in run("rules", "add", "p.db", "invoice", "bill", "--try", "my invoice")
    assert "5 families would become 4" in run("rules", "add", "p.db", "invoice", "bill", "--dry-run")
    assert families(run) == 5
    assert "4 families instead of 5" in run("rules", "add", "p.db", "invoice", "bill")
    assert "invoice → bill" in run("rules", "list", "p.db")
    run("rules", "off", "p.db", "invoice")
    assert families(run) == 5
    run("rules", "remove", "p.db", "invoice")
    assert "invoice" not in run("rules", "list", "p.db")


def test_grammars_and_value_lists_come_from_files(run, tmp_path):
    (tmp_path / "paper.gram").write_text("#JSGF V1.0;\npublic <p> = bill | invoice;", encoding="utf-16")
    (tmp_path / "my cities.csv").write_text("Boston;BOS\r\nDenver;\r\n")
    run("grammars", "add", "p.db", "paper.gram", "my cities.csv")
    assert families(run) == 3
    assert run("grammars", "show", "p.db", "my_cities") == "Boston, BOS\nDenver\n"
    (tmp_path / "broken.bnf").write_text("<a> ::= <b>")
    with pytest.raises(InputError, match="broken, line 1, column 9"):
        run("grammars", "add", "p.db", "broken.bnf")
    run("grammars", "remove", "p.db", "paper")
    assert "paper" not in run("grammars", "list", "p.db")


def test_a_proposal_is_accepted_by_name(run):
    assert "fly to ___" in run("grammars", "propose", "p.db")
    run("grammars", "accept", "p.db", "fly_value", "--name", "city")
    assert families(run) == 3


def test_the_language_and_the_features_are_shown_and_changed(run):
    run("features", "p.db", "--ngrams", "2", "--noise-words", "bill,invoice", "--representative", "random")
    shown = json.loads(run("features", "p.db", "--json"))
    assert (shown["ngrams"], shown["noise_words"], shown["representative"]) == (2, ["bill", "invoice"], "random")
    assert families(run) == 4
    run("language", "p.db", "pt-BR")
    assert run("language", "p.db") == "pt\n"
