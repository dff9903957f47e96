import csv
import json
import select
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from intentry import Detector, IntentryError
from intentry.cli.app import app
from intentry.core.records import Record
from tests.made_up_requests import requests, write_table

OFF_TOPIC = Record("purple monkeys juggle quietly")
MISLABELLED = Record("pay my bill for my sister", ("book_flight",))


def run(*arguments, stdin=None, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def refused(words, *arguments):
    with pytest.raises(IntentryError, match=words):
        run(*arguments)


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("data") / "train.csv", requests(15))


@pytest.fixture(scope="module")
def model(labelled):
    run("train", labelled, "-o", labelled.with_name("model"), "--encoder", "none", "--language", "en")
    return labelled.with_name("model")


@pytest.fixture
def unseen(tmp_path):
    """Nine unseen rows, one seen in training, one that must go wrong, and one out of scope."""
    records = [*requests(3, start=20), requests(1)[0], MISLABELLED, OFF_TOPIC]
    answers = ["Default Fallback Intent"] * 9 + ["PAY_BILL ", "book_flight", ""]
    return write_table(tmp_path / "test.csv", records, bot=answers)


def test_test_gives_the_promised_keys_and_counts_the_overlap(model, unseen):
    report = json.loads(run("test", model, unseen, "--json"))
    assert (report["accuracy"], report["micro_f1"]) == pytest.approx((10 / 11, 10 / 11))
    assert {"macro_f1", "slu_metric", "calibration_error", "accuracy_interval", "trade_off"} <= report.keys()
    assert (report["overlap"], report["out_of_scope_recall"]) == (1, 1)
    assert (report["log"][0]["text"], report["log"][0]["row"]) == (MISLABELLED.text, 12)
    shown = run("test", model, unseen)
    assert "Overlap: 1 of the 12" in shown
    assert "book_flight taken for pay_bill" in shown


def test_min_f1_is_a_gate(model, unseen):
    run("test", model, unseen, "--min-f1", 0.9)
    assert json.loads(run("test", model, unseen, "--min-f1", 0.95, "--json", status=1))["utterances"] == 12


def test_the_log_is_written_safely_and_never_over_the_unseen(model, tmp_path):
    file = write_table(tmp_path / "test.csv", [Record("=1+1 [bold]pay my bill", ("pay_bill",))])
    assert "[bold]pay my bill" in run("test", model, file, "--log", tmp_path / "log.csv")
    [row] = csv.DictReader((tmp_path / "log.csv").read_text().splitlines())
    assert (row["text"], row["truth"]) == ("'=1+1 [bold]pay my bill", "pay_bill")
    run("test", model, file, "--log", tmp_path / "log.jsonl")
    assert json.loads((tmp_path / "log.jsonl").read_text())["slu_score"] == float(row["slu_score"])
    refused("would overwrite", "test", model, file, "--log", file)
    refused("must end in", "test", model, file, "--log", model / "model.json")


def test_the_present_bot_is_scored_and_compared(model, unseen):
    alone = json.loads(run("test", unseen, "--predicted-column", "Bot", "--json"))
    assert (alone["routing"]["right"], alone["routing"]["rejected"], alone["slu_metric"]) == (0.25, 0.75, None)
    both = json.loads(run("test", model, unseen, "--predicted-column", "bot", "--json"))
    assert both["predicted_column"] == alone
    assert (len(both["comparison"]["better"]), len(both["comparison"]["worse"])) == (9, 1)
    assert "more than noise" in run("test", model, unseen, "--predicted-column", "bot")
    refused("Its other columns are: bot", "test", model, unseen, "--predicted-column", "robot")


def test_a_file_that_cannot_be_scored_is_refused_but_one_of_out_of_scope_rows_is_not(model, tmp_path):
    (tmp_path / "log.txt").write_text("pay my bill\n")
    refused("no labels to test against", "test", model, tmp_path / "log.txt")
    refused("None of the labels", "test", model, write_table(tmp_path / "a.csv", [Record("hello", ("greeting",))]))
    assert "Routed rightly 100.0%" in run("test", model, write_table(tmp_path / "b.csv", [OFF_TOPIC]))


def test_strictness_is_kept_in_the_model_and_compare_sees_its_effect(model, unseen, tmp_path):
    strict = tmp_path / "strict"
    Detector.load(model).save(strict)
    run("strictness", strict, "--max-misroutes", "0%", "--sample", unseen)
    assert json.loads(run("test", strict, unseen, "--json"))["routing"]["misrouted"] == 0
    run("strictness", strict, "1")
    assert json.loads(run("info", strict, "--json"))["strictness"] == 1
    comparison = json.loads(run("compare", model, strict, unseen, "--json"))
    assert comparison["worse"]
    assert all(answer["after"] == [] for answer in comparison["worse"])
    assert "points" in run("compare", model, strict, unseen)
    assert "0 better and 0 worse" in run("compare", model, strict, unseen, "--strictness", "normal")
    refused("needs --sample", "strictness", strict, "--max-misroutes", "2%")


def test_training_over_a_model_keeps_its_strictness(labelled, tmp_path):
    training = "train", labelled, "-o", tmp_path, "--encoder", "none"
    run(*training, "--strictness", "strict")
    assert "0.75 (strict)" in run(*training)


def test_predict_answers_every_row_in_order(model, tmp_path):
    texts = ["book a flight", "", "pay my\nbill", "close\u2028my account", "book a flight"]
    file = write_table(tmp_path / "log.csv", [Record(text, ("x",)) for text in texts])
    expected = [prediction.to_dict() for prediction in Detector.load(model).predict(texts)]
    assert list(map(json.loads, run("predict", model, file).splitlines())) == expected
    assert json.loads(run("predict", model, "-", stdin="book a flight\n")) == expected[0]
    assert json.loads(run("predict", model, "--text", "")) == expected[1]
    refused("either a FILE", "predict", model)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot tell when a pipe pauses")
def test_predict_answers_a_writer_that_waits(model):
    command = [Path(sys.executable).with_name("intentry"), "predict", model, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            for text, intent in [("pay my bill", "pay_bill"), ("book a flight", "book_flight")]:
                print(text, file=process.stdin, flush=True)
                assert select.select([process.stdout], [], [], 120)[0]
                assert json.loads(process.stdout.readline())["best"] == intent
        finally:
            process.stdin.close()
    assert process.returncode == 0


def test_try_shows_the_words_and_entities_behind_an_answer(model):
    shown = run("try", model, stdin="pay my bill of $50\n\npurple monkeys\n")
    assert shown.startswith("pay_bill\n")
    assert "bill +" in shown
    assert "Entities: money" in shown
    assert "(out of scope)" in shown


def test_training_never_writes_over_what_is_not_a_model(labelled, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (labelled, tmp_path):
        refused("left alone", "train", tmp_path / "missing.csv", "-o", target)
    refused("Cannot write", "train", tmp_path / "missing.csv", "-o", labelled / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_training_from_files_takes_a_log_options_and_a_hold_out(labelled, tmp_path):
    (tmp_path / "log.txt").write_text("purple monkeys\nthe weather today\npurple monkeys\n")
    arguments = "--method", "hcpu-sl", "--option", "max-distance=0.7", "--encoder", "none", "--hold-out", "--json"
    made = json.loads(run("train", labelled, "-o", tmp_path / "m", "--unlabelled", tmp_path / "log.txt", *arguments))
    assert (made["info"]["unlabelled"], made["info"]["options"]) == (2, {"max_distance": 0.7})
    assert made["info"]["scores"]["utterances"] == made["report"]["utterances"] == 45
    assert "cross_validation" in run("info", tmp_path / "m")


def test_a_project_trains_lists_its_runs_and_shows_its_mistakes(labelled, tmp_path):
    project, file = tmp_path / "calls.intentry", write_table(tmp_path / "calls.csv", [*requests(15), MISLABELLED])
    run("import", project, file)
    training = "train", project, "-o", tmp_path / "model", "--encoder", "none"
    assert "cross-validated" in run(*training)
    assert "run 2 answers 0 better and 0 worse than run 1" in run(*training)
    assert "cross validation" in run("runs", project)
    assert "Test log" in run("runs", project, 1, "--log", tmp_path / "log.xlsx")
    assert (tmp_path / "log.xlsx").exists()
    for source in (project, file):
        assert [it["text"] for it in json.loads(run("mistakes", source, "--encoder", "none", "--json"))] == [
            MISLABELLED.text
        ]
    refused("no open suggestion", "suggestions", project, "--accept", 1)
    refused("its own labels", "train", project, labelled, "-o", tmp_path / "model")
