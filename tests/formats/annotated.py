"""Records with entity annotations, for the tests of bots."""

from intentry.core.records import EntityAnnotation, Record
from intentry.formats.bots import rasa_markup

PIECES = [*"ab \n[](){}:#\"'\\é😀", "Oslo", "  ", "\\u0041", "\\U", "${HOME}"]


def annotated(written, *intents, **more):
    """From Rasa's markup."""
    text, entities = rasa_markup.parse(written)
    return Record(text, intents, entities=tuple(entities), **more)


def random_record(rng, intents):
    """Its annotations may overlap, and cover brackets or nothing but spaces."""
    text, entities = "a" + "".join(rng.choices(PIECES, k=rng.randint(1, 9))), []
    for _ in range(rng.randint(0, 3)):
        start, end = sorted(rng.sample(range(len(text) + 1), 2))
        value, role = rng.choice([text[start:end], text[start:end], 'v}]"']), rng.choice(["", "", "to"])
        entities.append(EntityAnnotation(rng.choice(["city", "a b:c"]), start, end, text[start:end], value, role))
    return Record(text, intents, entities=tuple(entities))
