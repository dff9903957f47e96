"""Rasa 3.6's own loader reads what we write as we do. `bash .ci/rasa` installs it."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from intentry.core.records import Dataset, IntentInfo, Mark, Record
from intentry.formats import read, write
from intentry.formats.bots.into import write_into
from intentry.formats.bots.updates import ProjectLabels
from tests.conftest import require
from tests.formats.annotated import PIECES, annotated, random_record

PYTHON = Path(__file__).parents[2] / ".rasa-env/bin/python"
LOAD = """
import json, sys
from rasa.shared.nlu.training_data.loading import load_data
print(json.dumps([
    [(it.get("text"), it.get_full_intent(), it.get("entities", [])) for it in load_data(path).training_examples]
    for path in sys.argv[1:]
]))
"""
NAMES = ["yes", "007", "a: #b", "faq/hours", "a/b/c", "결제", "${HOME}", "null", "a+b"]
WINDOWS_PATH = Record(r"cannot open C:\Users\me or \u0041", ("files",))
ESCAPED_BOT = r"""nlu:
- intent: order
  examples: |
    - a caf\u00e9 \ud83d\ude00
"""


def dataset_of(records, **more):
    return Dataset(name="calls", format="project", records=records, **more)


@pytest.fixture(scope="module")
def files(tmp_path_factory, shared):
    folder, rng = tmp_path_factory.mktemp("rasa"), random.Random(0)
    awkward = [random_record(rng, tuple(rng.sample(NAMES, rng.choice([1, 1, 2])))) for _ in range(400)]
    lists = {"x": {piece + "a": [piece + "b"] for piece in PIECES}}
    exports = {
        "awkward": dataset_of(awkward, value_lists=lists, intents=[IntentInfo("yes", "${HOME} \\ \x1b")]),
        "ascii": dataset_of([WINDOWS_PATH, Record("pizza", mark=Mark.OUT_OF_SCOPE)]),
        "bank": read(shared / "formats/rasa/financial_demo_nlu.yml")[0],
        "dialogflow": read(shared / "formats/dialogflow_es/bike_shop.zip")[0],
    }
    for name, dataset in exports.items():
        write(dataset, "rasa", folder / f"{name}.yml")
    (folder / "escaped.yml").write_text(ESCAPED_BOT)
    additions = ProjectLabels(dataset_of([WINDOWS_PATH, annotated("to [Oslo](city)", "faq/where")]))
    write_into(additions, folder / "escaped.yml", folder / "escaped-updated.yml")
    write_into(additions, shared / "formats/rasa/multi_intent.yml", folder / "updated.yml")
    return {path.stem: path for path in folder.iterdir()}


@pytest.fixture(scope="module")
def loaded(files):
    require(PYTHON.exists(), "Rasa's loader, which `bash .ci/rasa` installs")
    ran = subprocess.run([PYTHON, "-I", "-c", LOAD, *files.values()], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return dict(zip(files, json.loads(ran.stdout), strict=True))


@pytest.mark.parametrize("name", ["awkward", "ascii", "bank", "dialogflow", "escaped", "escaped-updated", "updated"])
def test_rasa_reads_the_same_texts_intents_and_annotations(files, loaded, name):
    def spans(entities):
        return tuple((it["entity"], it["start"], it["end"], it["value"], it.get("role", "")) for it in entities)

    assert {(text, intent, spans(entities)) for text, intent, entities in loaded[name]} == {
        (
            record.text,
            "+".join(record.intents) or "out_of_scope",
            tuple((it.type, it.start, it.end, it.value, it.role) for it in record.entities),
        )
        for record in read(files[name])[0].records
    }


def test_backslashes_stay_as_typed_and_a_bots_own_escapes_keep_their_meaning(loaded):
    assert [text for text, _, _ in loaded["ascii"]] == [WINDOWS_PATH.text, "pizza"]
    assert [text for text, _, _ in loaded["escaped-updated"]] == ["a café 😀", WINDOWS_PATH.text, "to Oslo"]
    assert WINDOWS_PATH.text in [text for text, _, _ in loaded["updated"]]
    assert sum(bool(entities) for _, _, entities in loaded["bank"]) == 195
