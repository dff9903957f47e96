"""What Dialogflow ES and CX have in common: limits, languages, and how a phrase names its entities."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import TypeAlias

from intentry.formats.bots import entities
from intentry.formats.bots.languages import LanguageCodes
from intentry.formats.bots.platforms import EntityRules, Example, NameRules, Platform, ascii_letters, replacing_all

Parameters: TypeAlias = dict[tuple[str, str], str]
"""An entity's type and role -> the name of the intent's parameter for them."""

SYSTEM = "sys."
_MOST_PARAMETERS = 20
_NAMES = NameRules(
    lambda name: re.sub(r"^(?=[\d_-])", "n", replacing_all("[^A-Za-z0-9_-]")(ascii_letters(name))),
    length=30,
    if_empty="entity",
)
# Without the regions that stand for their whole language, such as en-US: an agent starts from the language.
CODES = """af am az be bg bn bn-BD bn-IN bs ca ceb co cs cy da de el en en-AU en-CA en-GB en-IN eo es es-419 et eu fi
    fil fr fr-CA fy ga gd gl gu ha hi hmn hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lt lv mg mi mk ml mn
    mr ms mt ne nl no ny or pa pl pt pt-BR ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tr tt uk uz vi
    xh yo zh-CN zh-HK zh-TW zu"""
PLATFORM = Platform(
    format="",
    names=NameRules(length=100),
    text_length=768,
    entities=EntityRules(
        names=_NAMES,
        built_in=(SYSTEM,),
        roles=True,
        needs_values=True,
        value_length=512,
        most_types=250,
        most_synonyms=199,  # a value is its own first synonym
        most_values=30_000,
        most_in_all=1_000_000,
    ),
    languages=LanguageCodes(CODES, closed=False),
    most_per_intent=2_000,
    most_examples=100_000,
)


def role_of(parameter: str, entity_type: str) -> str:
    """A parameter that is only named after its type gives it no role."""
    return "" if parameter == entity_type.removeprefix(SYSTEM) else parameter


def parameters_of(examples: Iterable[Example], losses: Counter[str]) -> Parameters:
    """Those of one intent."""
    uses = Counter((entity.type, entity.role) for example in examples for entity in example.entities)
    parameters: Parameters = {}
    for entity_type, role in islice(uses, _MOST_PARAMETERS):
        wish = role or entity_type.removeprefix(SYSTEM)
        parameters[entity_type, role] = _NAMES.spellings([wish], parameters.values())[wish]
    losses[entities.ANNOTATIONS_LEFT_OUT] += sum(count for use, count in uses.items() if use not in parameters)
    return parameters


def parts_of(example: Example, parameters: Parameters) -> list[tuple[str, str, str]]:
    """The text in pieces, each with its entity type and parameter, or with two empty strings."""
    parts = []
    for text, covering in entities.segments(example):
        parameter = parameters.get((covering[0].type, covering[0].role), "") if covering else ""
        parts.append((text, covering[0].type if parameter else "", parameter))
    return parts


def unlisted_languages(platform: Platform, languages: Iterable[str]) -> list[str]:
    """A warning for each."""
    return [
        f"Check that Dialogflow takes the language {code}: it is not among those that Intentry knows it to take."
        for code in languages
        if platform.languages and code not in platform.languages
    ]
