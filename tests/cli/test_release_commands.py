import json
from dataclasses import replace

import pytest

from intentry import Detector, Record
from intentry.text.settings import TextSettings
from tests.cli.test_models import refused, run
from tests.made_up_requests import requests, write_table


def relabelled(records, **names):
    return [replace(it, intents=(names.get(it.intents[0], it.intents[0]),)) for it in records]


def saved(folder, records):
    Detector.train(records, encoder="none", text_settings=TextSettings()).save(folder)
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("old") / "model", requests(6))


def test_a_pipeline_fails_on_a_worse_model_or_a_lost_intent_but_not_on_a_renamed_one(old, tmp_path):
    def objections(records, tested):
        new, file = saved(tmp_path / "new", records), write_table(tmp_path / "test.csv", tested)
        run("compare", old, new, file)
        return [old, new, file, "--fail-if-worse"]

    tested, renamed = requests(9, start=20), {"pay_bill": "billing"}
    run("compare", *objections(relabelled(requests(6), **renamed), relabelled(tested, **renamed)))
    swapped = relabelled(requests(6), pay_bill="book_flight", book_flight="pay_bill")
    assert "pay_bill got worse: of its 9 utterances" in run("compare", *objections(swapped, tested), status=1)
    found = json.loads(run("compare", *objections(requests(6)[6:], tested[9:]), "--json", status=1))
    assert [it["summary"] for it in found["objections"]] == [
        "pay_bill is gone, and was not merged into another intent."
    ]


def test_an_intents_own_strictness_shows_and_survives_training_from_files(tmp_path):
    model = saved(tmp_path / "model", requests(2))
    run("strictness", model, "strict", "--intent", "pay_bill")
    run("train", write_table(tmp_path / "a.csv", requests(3)), "-o", model, "--encoder", "none", "--language", "en")
    assert "0.5 (normal), with 0.75 for pay_bill" in run("info", model)
    refused("is no project", "train", tmp_path / "a.csv")


def test_a_first_release_must_pass_too_and_then_only_a_release_changes_its_folder(tmp_path):
    project, prod = tmp_path / "calls.intentry", tmp_path / "prod"
    run("import", project, write_table(tmp_path / "a.csv", requests(2)), "--language", "en")
    assert "Kept run 1 in the project" in run("train", project, "--encoder", "none")
    run("must-pass", project, write_table(tmp_path / "b.csv", [Record("book a flight", ("pay_bill",))]))
    shown = run("release", project, "-o", prod, status=1)
    assert "It fails 1 of 1 must-pass utterance." in shown
    assert "book a flight" in shown
    assert not prod.exists()

    run("release", project, "-o", prod, "--force")
    assert "Overruled by" in run("releases", project, 1)
    refused("holds a release", "train", project, "-o", prod)
    refused("--run 1 --strictness strict$", "strictness", prod, "strict")
    run("release", project, "-o", prod, "--run", 1, "--strictness", "strict")
    info = json.loads(run("info", prod, "--json"))
    assert (info["strictness"], info["release"]["number"]) == (0.75, 2)
    assert all(words in run("runs", project) for words in (info["id"], "now, forced"))
