"""Files that other people made, read in place with no option."""

import csv

import pytest

from intentry.core.records import Mark, SourceKind
from intentry.formats import read

FORMATS = {
    "rasa": "rasa",
    "dialogflow_es": "dialogflow-es",
    "dialogflow_cx": "dialogflow-cx",
    "lex_v2": "lex",
    "alexa": "alexa",
    "watson_csv": "watson-csv",
    "watson_json": "watson",
    "clu": "clu",
    "fasttext": "fasttext",
    "boostexter": "boostexter",
    "label_studio": "label-studio",
    "transcribe_call_analytics": "call-analytics",
    "contact_lens": "contact-lens",
    "webvtt": "webvtt",
    "whisper": "whisper",
    "chat_jsonl": "chat",
}
BOTS = list(FORMATS)[:8]


@pytest.mark.parametrize("folder", FORMATS)
def test_public_samples_give_their_expected_counts(shared, folder):
    with (shared / "formats/expected.csv").open(encoding="utf-8") as file:
        samples = [row for row in csv.DictReader(file) if row["file"].startswith(f"{folder}/")]
    assert samples
    for sample in samples:
        (dataset,) = read(shared / "formats" / sample["file"])
        names = {name for record in dataset.records for name in record.intents} | {it.name for it in dataset.intents}
        # The expected count takes Rasa's out_of_scope and CLU's None for intents; to us they are the mark.
        has_fallback = any(record.mark is Mark.OUT_OF_SCOPE for record in dataset.records)
        assert (len(dataset.records), len(names) + has_fallback) == (int(sample["utterances"]), int(sample["intents"]))
        assert dataset.format == FORMATS[folder]
        assert dataset.kind == (SourceKind.EXAMPLES if folder in BOTS else SourceKind.TRAFFIC)


def test_every_public_table_agrees_with_the_standard_csv_reader(shared):
    paths = [path for path in shared.glob("data/*/*.csv") if path.stat().st_size < 10**6 and path.stem != "intents"]
    assert len(paths) > 20
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            table = list(csv.DictReader(file))
        expected = [
            (
                row["text"] if row["text"].strip() else "",
                set(filter(None, row.get("labels", row.get("intent", "")).split(";"))),
                row.get("domain") or None,
                row.get("dialogue"),
                float(row["turn"]) if "turn" in row else None,
            )
            for row in table
        ]
        (dataset,) = read(path)
        assert [(it.text, set(it.intents), it.domain, it.conversation, it.turn) for it in dataset.records] == expected


def test_a_table_of_intents_gives_descriptions_and_no_utterances(shared):
    (dataset,) = read(shared / "data/nlupp-banking/intents.csv")
    assert (len(dataset.records), len(dataset.intents)) == (0, 48)
    assert all(intent.description and intent.domain for intent in dataset.intents)


def test_descriptions_value_lists_and_readable_names_come_too(shared):
    (skill,) = read(shared / "formats/watson_json/customer_care_dialog_skill.json")
    assert all(intent.description for intent in skill.intents if intent.name.endswith("Hours"))
    (actions,) = read(shared / "formats/watson_json/customer_care_action_skill.json")
    assert not any(intent.name.startswith("action_") for intent in actions.intents)
    (agent,) = read(shared / "formats/dialogflow_es/bike_shop.zip")
    assert "repair" in agent.value_lists["AppointmentType"]["fix"]
    (bank,) = read(shared / "formats/rasa/financial_demo_nlu.yml")
    assert not any("](" in record.text or "]{" in record.text for record in bank.records)
