"""An Amazon Lex V2 bot or locale, as a zip or a folder. Its examples name a slot, as `{City}`, in place of a value."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from intentry.core.records import Dataset, EntityAnnotation, IntentInfo, Record
from intentry.formats.bots.builder import AnnotatedText, DatasetBuilder
from intentry.formats.bots.conversion import Conversion, convert
from intentry.formats.bots.entities import segments
from intentry.formats.bots.languages import LanguageCodes, tags_of
from intentry.formats.bots.platforms import (
    NO_REPLACEMENT,
    EntityRules,
    Example,
    NameRules,
    Platform,
    ascii_letters,
    one_line,
    utf16_length,
)
from intentry.formats.export_report import ExportReport
from intentry.formats.files import Folder
from intentry.formats.json_nodes import stable_id, to_json
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_zip

FALLBACK = "AMAZON.FallbackIntent"
_LOCALES = LanguageCodes(
    """af_ZA ar_AE ar_SA bg_BG ca_ES cs_CZ cy_GB da_DK de_DE de_AT de_CH en_US en_AB en_AU en_GB en_IE en_IN en_NZ en_WL
    en_ZA es_ES es_419 es_MX es_US et_ET fa_IR fi_FI fr_FR fr_BE fr_CA he_IL hi_IN hr_HR hu_HU id_ID is_IS it_IT ja_JP
    km_KH ko_KR lt_LT lv_LV ms_MY nl_NL nl_BE no_NO pl_PL pt_BR pt_PT ro_RO ru_RU sk_SK sl_SI so_SO sr_RS su_ID sv_SE
    th_TH tl_PH tr_TR uk_UA vi_VN zh_CN zh_HK zu_ZA"""
)
_ROOMY_LOCALES = {"en_US", "en_GB", "en_AU"}
_BUILT_IN = "AMAZON."
_BUILT_IN_TYPES = {
    (_BUILT_IN + name).lower(): _BUILT_IN + name
    for name in re.findall(
        r"\w+",
        """AlphaNumeric City Confirmation Country Currency Date Duration EmailAddress FirstName LastName Number
        Percentage PhoneNumber State StreetName Time UKPostalCode""",
    )
}


def _clean_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", ascii_letters(name)) if not _is_legal(name) else name
    return name if _is_legal(name) else re.sub(r"([_-])[_-]+", r"\1", name).strip("_-")


def _is_legal(name: str) -> bool:
    return bool(re.fullmatch(r"(?:[A-Za-z0-9][_-]?)+", name))


def _is_usable_slot(text: str, entity: EntityAnnotation) -> bool:
    return entity.is_slot and (not entity.type.startswith(_BUILT_IN) or entity.type.lower() in _BUILT_IN_TYPES)


PLATFORM = Platform(
    format="lex",
    names=NameRules(_clean_name, length=100, reserved=("FallbackIntent",)),
    clean_text=lambda text: one_line(re.sub("[{}]", "", text)),
    text_length=500,
    fallback=None,
    repeats="once",
    description_length=200,
    entities=EntityRules(
        names=NameRules(_clean_name, length=100, if_empty="entity"),
        built_in=(_BUILT_IN,),
        can_annotate=_is_usable_slot,
        roles=True,
        needs_values=True,
        value_length=140,
        most_types=100,
        most_per_type=10_000,
        most_in_all=50_000,
    ),
    languages=_LOCALES,
    most_intents=999,
    most_per_intent=1_500,
    most_size=2_000_000,
    size_of=lambda example: utf16_length(_sample(example)) * (1 if example.language in _ROOMY_LOCALES else 10),
)


def recognises(folder: Folder, options: ReadOptions) -> bool:
    marked = folder.matching(r"(manifest|bot|botlocale)\.json|Intents/[^/]+/Intent\.json")
    return bool(marked and folder.matching(r"(.*/)?Intent\.json"))


def read(folder: Folder, options: ReadOptions) -> Dataset:
    builder = DatasetBuilder(folder.name, "lex")
    slots: dict[str, dict[str, str]] = {}
    for match, file in folder.matching(r"(.*/)Slots/[^/]+/Slot\.json"):
        slots.setdefault(match[1], {})[file.json["name"].text] = file.json["slotTypeName"].text
    for match, file in folder.matching(r"(.*/)?Intent\.json"):
        intent, locale = file.json, re.search(r"/([a-z]{2}_[A-Z0-9]{2,3})/Intents/", file.name)
        labels = [] if intent["parentIntentSignature"].text == FALLBACK else [intent["name"].name]
        if labels:
            builder.describe(labels[0], intent["description"].text)
        examples = (with_slots(it["utterance"].text, slots.get(match[1], {})) for it in intent["sampleUtterances"])
        builder.add(examples, *labels, locale=locale[1] if locale else "")
    for _, file in folder.matching(r"(.*/)?SlotType\.json"):
        for entry in file.json["slotTypeValues"]:
            synonyms = (synonym["value"].text for synonym in entry["synonyms"])
            builder.add_value(file.json["name"].name, entry["sampleValue"]["value"].text, synonyms)
    return builder.dataset()


def with_slots(text: str, types: Mapping[str, str]) -> AnnotatedText:
    """`types` are those of the intent's slots, by their names."""
    references = (found for found in re.finditer(r"\{([^{}]+)\}", text) if types.get(found[1]))
    return AnnotatedText(text, [EntityAnnotation(types[it[1]], *it.span(), it[0], "", it[1]) for it in references])


def write(dataset: Dataset, path: Path) -> ExportReport:
    locales = _LOCALES.for_tags(set(tags_of(dataset.records, dataset.language or "en"))).values()
    platform = PLATFORM if set(locales) <= {*_ROOMY_LOCALES, None} else replace(PLATFORM, most_intents=249)
    conversion = convert(replace(dataset, records=list(map(_without_braces, dataset.records))), platform)
    name = _clean_name(dataset.name[:100]) or "Bot"
    about = {
        "name": name,
        "version": "DRAFT",
        "identifier": _identifier("bot", name),
        "description": NO_REPLACEMENT,
        "dataPrivacy": {"childDirected": False},
        "idleSessionTTLInSeconds": 300,
    }
    manifest = {"metaData": {"schemaVersion": "1", "fileFormat": "LexJson", "resourceType": "BOT"}}
    files = {"Manifest.json": to_json(manifest), f"{name}/Bot.json": to_json(about)}
    for locale in conversion.languages:
        for inner, content in _files(conversion, locale).items():
            files[f"{name}/BotLocales/{locale}/{inner}"] = to_json(content)
    write_zip(path, files)
    return conversion.report(path)


def _without_braces(record: Record) -> Record:
    """Every other brace must go, so a slot's are taken off here, and `_sample` puts them back."""
    if not (slots := sorted((it for it in record.entities if it.is_slot), key=lambda slot: slot.start)):
        return record
    text, bare = record.text, list[EntityAnnotation]()
    for slot in slots:
        start, name = slot.start - 2 * len(bare), slot.text[1:-1]
        text = text[:start] + name + text[start + len(slot.text) :]
        bare.append(replace(slot, start=start, end=start + len(name), text=name))
    return replace(record, text=text, entities=tuple(bare))


def _sample(example: Example) -> str:
    return "".join(f"{{{_slot_name(slots[0])}}}" if slots else text for text, slots in segments(example))


def _slot_name(slot: EntityAnnotation) -> str:
    return _clean_name(slot.role) or "slot"


def _files(conversion: Conversion, locale: str) -> dict[str, object]:
    settings = {"version": None, "description": None, "voiceSettings": None, "nluConfidenceThreshold": 0.4}
    fallback = _intent(IntentInfo("FallbackIntent", "Default intent when no other intent matches"), [], {})
    files: dict[str, object] = {
        "BotLocale.json": {"name": locale, "identifier": locale, **settings},
        "Intents/FallbackIntent/Intent.json": fallback
        | {"identifier": "FALLBCKINT", "parentIntentSignature": FALLBACK},
    }
    examples = conversion.by_intent()
    for intent in conversion.intents:
        if said := examples[intent.name][locale]:
            slots = {_slot_name(slot): slot.type for example in said for slot in example.entities}
            files[f"Intents/{intent.name}/Intent.json"] = _intent(intent, said, slots)
            for name, slot_type in slots.items():
                files[f"Intents/{intent.name}/Slots/{name}/Slot.json"] = {
                    "name": name,
                    "identifier": _identifier(f"slot of {intent.name}", name),
                    "slotTypeName": _BUILT_IN_TYPES.get(slot_type.lower(), slot_type),
                    "valueElicitationSetting": {"slotConstraint": "Optional"},
                }
    for name, values in conversion.value_lists.items():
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


def _intent(intent: IntentInfo, examples: list[Example], slots: Mapping[str, str]) -> dict[str, object]:
    return {
        "name": intent.name,
        "identifier": _identifier("intent", intent.name),
        "description": intent.description or None,
        "parentIntentSignature": None,
        "sampleUtterances": [{"utterance": _sample(example)} for example in examples] or None,
        "slotPriorities": [{"priority": priority, "slotName": name} for priority, name in enumerate(slots, start=1)],
    }


def _identifier(kind: str, name: str) -> str:
    return stable_id(kind, name).replace("-", "")[:10].upper()
