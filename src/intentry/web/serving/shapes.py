"""What the detector's server takes and gives. The docstrings and descriptions appear on its API page."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator
from pydantic_core import PydanticCustomError

from intentry.core.records import MAX_UTTERANCE_LENGTH, Entity
from intentry.model.prediction import IntentSpan

MAX_TEXTS = 1000
MAX_ID_LENGTH = 200
_MOST_INTENTS = 20

Utterance = Annotated[str, Field(max_length=MAX_UTTERANCE_LENGTH)]
Name = Annotated[str, Field(max_length=MAX_ID_LENGTH, pattern=r"\S")]
Id = Name | Annotated[StrictInt, Field(ge=-(2**64), le=2**64)]
Allowed = Annotated[
    Annotated[list[Name], Field(min_length=1)] | None,
    Field(description="The intents that make sense at this point of the dialogue. No other is answered."),
]


class Question(BaseModel):
    """Either `text` or `texts`."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"text": "I want to pay my bill"}]})

    text: Utterance | None = Field(None, description="One utterance.")
    texts: Annotated[list[Utterance], Field(max_length=MAX_TEXTS)] | None = Field(
        None, description="Several, answered as a list in the same order."
    )
    allowed: Allowed = None
    id: Id | None = Field(None, description="Your own id for `text`, by which feedback can name it.")
    ids: list[Id] | None = Field(None, description="One for each of `texts`.")
    conversation: Id | None = Field(None, description="Your own id for the call or chat.")

    @model_validator(mode="after")
    def _asks_one_way(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise PydanticCustomError("text_or_texts", 'Give either "text", a string, or "texts", a list of strings')
        if (self.id is not None and self.text is None) or (self.ids and len(self.ids) != len(self.texts or ())):
            raise PydanticCustomError("id_or_ids", 'Give "id" with "text", or "ids" with one for each of "texts"')
        return self


class Answer(BaseModel):
    """One prediction, as `intentry predict` prints it."""

    id: str | int | None = Field(None, description="The request's own or, if the server keeps a log, one that it made.")
    conversation: str | int | None = Field(None, description="The request's own.")
    text: str
    intents: list[str] = Field(description="The answer, likeliest first. Empty means out of scope.")
    best: str = Field(description="The likeliest intent, even of an utterance that is out of scope.")
    scores: dict[str, float] = Field(description="Independent probabilities, for at least the top five intents.")
    entities: list[Entity]
    spans: dict[str, IntentSpan] = Field(description="The part of the text that each of `intents` came from.")
    ambiguous: list[str] = Field(description="If the text could mean any of several intents, those. A bot can ask.")
    model: str = Field(description="The id of the model that answered.")


class Correction(BaseModel):
    """Either `intent` or `intents`. It is for the latest request with that id."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"id": "7", "intent": "pay_bill"}]})

    id: Id
    conversation: Id | None = Field(None, description="Needed only if ids start again in each conversation.")
    intent: Name | None = Field(None, description="The right one.")
    intents: Annotated[list[Name], Field(max_length=_MOST_INTENTS)] | None = Field(
        None, description="All the right ones. Empty means out of scope."
    )

    @model_validator(mode="after")
    def _answers_one_way(self) -> Self:
        if (self.intent is None) == (self.intents is None):
            raise PydanticCustomError("intent_or_intents", 'Give either "intent", a name, or "intents", a list of them')
        return self


class Receipt(BaseModel):
    """The feedback is in the log."""

    status: str = "ok"
    unknown: list[str] = Field(description="Its intents that the model does not have: new ones, or misspelt.")


class Health(BaseModel):
    """A model is loaded and has answered once."""

    status: str = "ok"
    model: str = Field(description="Its id.")
    release: int | None = Field(description="Its number, if it is a release.")
    run: int | None = Field(description="The training run that was released.")
    stale: bool = Field(description="Whether the folder's release is damaged or gone, so that an earlier one answers.")
