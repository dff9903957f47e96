"""An Amazon Lex V2 bot or locale, as a zip or a folder; and an Alexa skill's interaction model, its cousin."""

import re
from dataclasses import replace
from pathlib import Path

from intentry.core.records import Dataset
from intentry.formats.bots import platforms
from intentry.formats.bots.builder import Bot
from intentry.formats.export_report import ExportReport
from intentry.formats.files import File, Folder, write_zip
from intentry.formats.json_nodes import stable_id, to_json
from intentry.formats.options import ReadOptions

_FALLBACK = "AMAZON.FallbackIntent"
_LOCALES = {"en": "en_US", "ja": "ja_JP", "ko": "ko_KR", "zh": "zh_CN", "pt": "pt_BR", "sv": "sv_SE", "hi": "hi_IN"}
_LOCALES |= {"ca": "ca_ES", "ar": "ar_AE", "nb": "no_NO", "da": "da_DK", "cs": "cs_CZ", "el": "el_GR", "uk": "uk_UA"}


def _clean_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", platforms.ascii_letters(name)) if not _is_legal(name) else name
    return name if _is_legal(name) else re.sub(r"([_-])[_-]+", r"\1", name).strip("_-")


def _is_legal(name: str) -> bool:
    return bool(re.fullmatch(r"(?:[A-Za-z0-9][_-]?)+", name))


PLATFORM = platforms.Platform(
    format="lex",
    clean_name=_clean_name,
    clean_text=lambda text: platforms.one_line(re.sub("[{}]", "", text)),
    fallback=None,
    reserved=("FallbackIntent",),
    name_length=100,
    text_length=500,
    description_length=200,
    repeats="once",
    most_intents=999,
    most_per_intent=1_500,
    most_size=2_000_000,
)


def recognises(folder: Folder, options: ReadOptions) -> bool:
    marked = folder.matching(r"(manifest|bot|botlocale)\.json|Intents/[^/]+/Intent\.json")
    return bool(marked and folder.matching(r"(.*/)?Intent\.json"))


def read(folder: Folder, options: ReadOptions) -> Dataset:
    bot = Bot(folder.name, "lex")
    for _, file in folder.matching(r"(.*/)?Intent\.json"):
        intent, locale = file.json, re.search(r"/([a-z]{2}_[A-Z0-9]{2,3})/Intents/", file.name)
        labels = [] if intent["parentIntentSignature"].text == _FALLBACK else [intent["name"].name]
        if labels:
            bot.describe(labels[0], intent["description"].text)
        texts = (sample["utterance"].text for sample in intent["sampleUtterances"])
        bot.add(texts, *labels, locale=locale[1] if locale else "")
    for _, file in folder.matching(r"(.*/)?SlotType\.json"):
        for entry in file.json["slotTypeValues"]:
            synonyms = (synonym["value"].text for synonym in entry["synonyms"])
            bot.add_value(file.json["name"].name, entry["sampleValue"]["value"].text, synonyms)
    return bot.dataset()


def recognises_alexa(file: File, options: ReadOptions) -> bool:
    return file.is_json and (file.documents[0].has("interactionModel") or file.documents[0].has("languageModel"))


def read_alexa(file: File, options: ReadOptions) -> Dataset:
    model = (file.json["interactionModel"] or file.json)["languageModel"]
    locale = re.search(r"(?<![A-Za-z])[a-z]{2}-[A-Z]{2}$", file.stem)
    bot = Bot(file.name, "alexa", locale[0] if locale else "")
    for intent in model["intents"]:
        labels = [] if intent["name"].name == _FALLBACK else [intent["name"].name]
        if labels:
            bot.describe(labels[0])
        bot.add(intent["samples"].texts, *labels)
    for slot_type in model["types"]:
        for entry in slot_type["values"]:
            bot.add_value(slot_type["name"].name, entry["name"]["value"].text, entry["name"]["synonyms"].texts)
    return bot.dataset()


def write(dataset: Dataset, path: Path) -> ExportReport:
    codes = {platforms.language_of(record, dataset.language or "en") for record in dataset.records}
    roomy = all(_locale(code) in ("en_US", "en_GB", "en_AU") for code in codes)
    fitted = platforms.fit(dataset, PLATFORM if roomy else replace(PLATFORM, most_intents=249, most_size=200_000))
    name = _clean_name(dataset.name[:100]) or "Bot"
    about = {
        "name": name,
        "version": "DRAFT",
        "identifier": _identifier("bot", name),
        "description": platforms.NO_REPLACEMENT,
        "dataPrivacy": {"childDirected": False},
        "idleSessionTTLInSeconds": 300,
    }
    manifest = {"metaData": {"schemaVersion": "1", "fileFormat": "LexJson", "resourceType": "BOT"}}
    files = {"Manifest.json": to_json(manifest), f"{name}/Bot.json": to_json(about)}
    for locale in dict.fromkeys(map(_locale, fitted.languages)):
        files |= {
            f"{name}/BotLocales/{locale}/{inner}": to_json(each) for inner, each in _files(fitted, locale).items()
        }
    write_zip(path, files)
    return fitted.report(path)


def _files(fitted: platforms.Fitted, locale: str) -> dict[str, object]:
    settings = {"version": None, "description": None, "voiceSettings": None, "nluConfidenceThreshold": 0.4}
    fallback = _intent("FallbackIntent", "Default intent when no other intent matches", [])
    files: dict[str, object] = {
        "BotLocale.json": {"name": locale, "identifier": locale, **settings},
        "Intents/FallbackIntent/Intent.json": fallback
        | {"identifier": "FALLBCKINT", "parentIntentSignature": _FALLBACK},
    }
    texts = fitted.texts_by_intent()
    for intent in fitted.intents:
        if said := [text for code, each in texts[intent.name].items() if _locale(code) == locale for text in each]:
            files[f"Intents/{intent.name}/Intent.json"] = _intent(intent.name, intent.description, said)
    for name, values in fitted.value_lists.items():
        files[f"SlotTypes/{name}/SlotType.json"] = {
            "name": name,
            "identifier": _identifier("slot type", name),
            "slotTypeValues": [
                {"sampleValue": {"value": value}, "synonyms": [{"value": each} for each in synonyms] or None}
                for value, synonyms in values.items()
            ],
            "valueSelectionSetting": {"resolutionStrategy": "TOP_RESOLUTION"},
        }
    return files


def _intent(name: str, description: str, texts: list[str]) -> dict[str, object]:
    return {
        "name": name,
        "identifier": _identifier("intent", name),
        "description": description or None,
        "parentIntentSignature": None,
        "sampleUtterances": [{"utterance": text} for text in texts] or None,
        "slotPriorities": [],
    }


def _identifier(kind: str, name: str) -> str:
    return stable_id(kind, name).replace("-", "")[:10].upper()


def _locale(code: str) -> str:
    language, _, region = code.partition("-")
    return f"{language}_{region.upper()}" if region else _LOCALES.get(language, f"{language}_{language.upper()}")
