"""Files that other people made, read in place with no option."""

import csv

import pytest

from intentry.core.records import Mark, SourceKind
from intentry.formats import read

FORMATS = {
    "rasa": ("rasa", "financial_demo_nlu.yml multi_intent.yml"),
    "dialogflow_es": ("dialogflow-es", "bike_shop.zip temperature_converter.zip"),
    "dialogflow_cx": ("dialogflow-cx", "divebooker.zip blood_donation.zip"),
    "lex_v2": ("lex", "reminder_bot.zip"),
    "alexa": ("alexa", "howto_en-US.json rocketchat_de-DE.json"),
    "watson_csv": ("watson-csv", "wa_testing_intents.csv lumber_intents.csv"),
    "watson_json": ("watson", "customer_care_dialog_skill.json customer_care_action_skill.json"),
    "clu": ("clu", "home_automation_project.json utterance_list.json"),
    "fasttext": ("fasttext", "sports.txt ham_spam.txt"),
    "boostexter": ("boostexter", "converted.names converted.data converted.test"),
    "label_studio": ("label-studio", "multi_turn_chat.json one_unlabelled_task.json"),
    "transcribe_call_analytics": ("call-analytics", "example_call.json"),
    "contact_lens": ("contact-lens", "order_call.json"),
    "webvtt": ("webvtt", "voice_classes.vtt meeting.vtt style_region_note.vtt"),
    "whisper": ("whisper", "cli_output.json api_verbose.json"),
    "chat_jsonl": ("chat", "plain.jsonl function_calls.jsonl"),
}
BOTS = list(FORMATS)[:8]
TABLES = [
    "3i4k-ko/test", "banking77/test", "clinc150/valid", "clinc-pairs/test", "dstc10-asr/all", "dstc11-insurance/train",
    "evi-asr/all", "hint3-sofmattress/test", "hwu64/test", "multidogo/valid", "nlupp-banking/all", "parakqc-ko/test",
    "sgd-domains/valid",
]  # fmt: skip


@pytest.mark.parametrize("folder", FORMATS)
def test_public_samples_give_their_expected_counts(shared, folder):
    with (shared / "formats/expected.csv").open(encoding="utf-8") as file:
        expected = {row["file"]: row for row in csv.DictReader(file)}
    format_, files = FORMATS[folder]
    for sample in (expected[f"{folder}/{name}"] for name in files.split()):
        (dataset,) = read(shared / "formats" / sample["file"])
        names = {name for record in dataset.records for name in record.intents} | {it.name for it in dataset.intents}
        # The expected count takes Rasa's out_of_scope and CLU's None for intents; to us they are the mark.
        has_fallback = any(record.mark is Mark.OUT_OF_SCOPE for record in dataset.records)
        assert (len(dataset.records), len(names) + has_fallback) == (int(sample["utterances"]), int(sample["intents"]))
        assert dataset.format == format_
        assert dataset.kind == (SourceKind.EXAMPLES if folder in BOTS else SourceKind.TRAFFIC)


def test_public_tables_agree_with_the_standard_csv_reader(shared):
    for path in (shared / "data" / f"{name}.csv" for name in TABLES):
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
