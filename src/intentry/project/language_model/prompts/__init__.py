"""What a language model is asked, the most useful first. Every text is masked here, before it enters a prompt."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Annotated, Any, Literal

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel, ConfigDict, Field, create_model

from intentry.core.arrays import Ints
from intentry.discover.queue import Neighbourhood
from intentry.project.documents.guide import compose_guide
from intentry.project.documents.masker import Masker
from intentry.project.exploring.tidy import ClusterQuestion, QuestionSide
from intentry.project.feature_space import feature_space
from intentry.project.language_model.endpoint import Prompt
from intentry.project.requests import requests_of
from intentry.project.workspace import Workspace

_GUIDE_EXAMPLES = 3
_MOST_INTENTS = 4  # in one utterance
_PER_CHECK = 3  # open families between two of the sample
_POOL = 10_000  # families among which the most useful are chosen
_LONGEST = 1000  # characters of an utterance

_templates = Environment(loader=PackageLoader(__name__, ""), undefined=StrictUndefined, trim_blocks=True)
_templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Named(_Reply):
    name: str = Field(max_length=60)
    description: str = Field(max_length=300)


class _Compared(_Reply):
    same: bool


def to_label(workspace: Workspace, answered: Collection[int], hide: Masker) -> Iterator[Prompt[list[int]]]:
    """One member of each family that is still open. The prompt is about all its members.

    Among them go those of the traffic sample that people have answered, since they show how often the model is right.
    """
    corpus, state, guide = workspace.corpus(), workspace.state(), compose_guide(workspace, examples=_GUIDE_EXAMPLES)
    judged = [id_ for id_ in state.sample if state.labels.of(id_).by_people.decided and id_ not in answered]
    checks = corpus.rows_present(np.array(judged, np.int64))
    given_away = {hide(corpus.texts[row]) for row in checks}
    names: Any = Literal[tuple(entry.name for entry in guide.entries)]
    reply = create_model("Labelled", __base__=_Reply, intents=Annotated[list[names], Field(max_length=_MOST_INTENTS)])
    entries: list[dict[str, Any]] = [
        {
            "name": entry.name,
            **{part: hide(text) for part in ("description", "includes", "excludes") if (text := getattr(entry, part))},
            "examples": [example.text[:_LONGEST] for example in entry.examples if example.text not in given_away],
        }
        for entry in guide.entries
    ]
    instructions = _render("label", instructions=hide(guide.instructions), entries=entries)
    quoted = frozenset(text for entry in entries for text in entry["examples"])
    open_ = _most_telling(workspace, answered)
    for rows in chain(*([*islice(open_, _PER_CHECK), check] for check in checks[:, None]), open_):
        text = hide(corpus.texts[rows[0]])[:_LONGEST]
        yield Prompt(
            about=corpus.ids[rows].tolist(),
            instructions=instructions,
            content={"utterance": text},
            utterances=quoted | {text},
            reply=reply,
        )


def to_name(key: str, examples: Sequence[str], hide: Masker) -> Prompt[str]:
    texts = [hide(text)[:_LONGEST] for text in examples]
    return Prompt(
        about=key,
        instructions=_render("name"),
        content={"utterances": texts},
        utterances=frozenset(texts),
        reply=_Named,
    )


def to_compare(key: str, question: ClusterQuestion, hide: Masker) -> Prompt[str]:
    def texts(side: QuestionSide) -> list[str]:
        return [hide(text)[:_LONGEST] for text in side.examples or [side.description or side.name]]

    first, second = map(texts, question.sides)
    return Prompt(
        about=key,
        instructions=_render("tidy"),
        content={"first": first, "second": second},
        utterances=frozenset(first + second),
        reply=_Compared,
    )


def _most_telling(workspace: Workspace, answered: Collection[int]) -> Iterator[Ints]:
    """The rows of each open family, first those that stand in for most of what nobody has read."""
    corpus, state = workspace.corpus(), workspace.state()
    counts = ~requests_of(workspace, corpus).left_out
    read = state.labels.decided(corpus) | corpus.mask(np.fromiter(answered, np.int64))
    sizes, unread = corpus.per_family(counts), corpus.per_family(counts & ~read)
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(sizes))
    ranked = shuffled[np.argsort(-unread[shuffled], kind="stable")]
    pool = np.concatenate([ranked[unread[ranked] > 0][:_POOL], ranked[unread[ranked] == 0][: _POOL // 2]])
    if not (free := unread[pool] > 0).any():
        return
    neighbourhood = Neighbourhood.of(feature_space(workspace, corpus).family_vectors(pool)[pool])
    worth = np.sqrt(unread[pool]).astype(np.float32)
    for at in neighbourhood.choose(len(pool), worth=worth, read=np.flatnonzero(~free), free=free):
        yield np.flatnonzero((corpus.family_of == pool[at]) & counts & ~read)


def _render(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.jinja").render(values).strip()
