"""The annotation guide: what the project knows of each intent, written up for labellers."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.files import replacing
from intentry.core.records import Mark
from intentry.project.corpus import Corpus
from intentry.project.documents.masker import Masker
from intentry.project.feature_space import feature_space
from intentry.project.labelling.intents import counted_intents
from intentry.project.requests import requests_of
from intentry.project.state import State
from intentry.project.workspace import INSTRUCTIONS_SETTING, Workspace
from intentry.report.guide import EntityType, Guide
from intentry.report.guide_entries import Candidate, EntryWriter
from intentry.report.guide_files import writer_for
from intentry.report.wording import one_line

EXAMPLES = 8
MOST_EXAMPLES = 100

_CANDIDATES_PER_INTENT = 300  # more would change little, and each must be encoded
_OUT_OF_SCOPE_EXAMPLES = 12
_ENTITY_EXAMPLES = 5
_ENTITY_SOURCES = 40
_ENTITY_TOKEN = re.compile(r"<([^<>\s]+)>")
_PERSONAL_TYPE = re.compile(
    r"phone|mail|post_?(al_?)?code|zip|address|birth|dob|ssn|iban|person|contact|digits|identifier|"
    r"(^|_)((first|last|sur|user|full|customer)?_?name|id)$|(card|account|policy|member)_?(number|no)",
    re.I,
)


def guide(
    workspace: Workspace,
    path: str | Path,
    *,
    title: str | None = None,
    examples: int = EXAMPLES,
    mask: bool = True,
    encoder: str | None = None,
) -> Guide:
    """Write the annotation guide as HTML, Markdown or Word, as the path ends in .html, .md or .docx."""
    write = writer_for(Path(path))
    composed = compose_guide(workspace, title=title, examples=examples, mask=mask, encoder=encoder)
    with replacing(Path(path)) as draft:
        write(composed, draft)
    return composed


def compose_guide(
    workspace: Workspace,
    *,
    title: str | None = None,
    examples: int = EXAMPLES,
    mask: bool = True,
    encoder: str | None = None,
) -> Guide:
    """The guide's content. Each intent shows `examples` examples, or all its pinned ones if those are more."""
    if not 1 <= examples <= MOST_EXAMPLES:
        raise InputError(f"A guide shows from 1 to {MOST_EXAMPLES} examples of each intent, not {examples}.")
    corpus, state, intents = workspace.corpus(), workspace.state(), counted_intents(workspace)
    if not intents:
        raise TooFewExamplesError(
            "The project has no intents yet, so there is no guide to write. Turn a cluster into one in the workbench, "
            "or import a labelled file."
        )
    rows, candidates = _candidates(corpus, state)
    vectors = feature_space(workspace, corpus, encoder).vectors(rows)
    hide = Masker(mask, corpus)
    writer = EntryWriter([intent.info() for intent in intents], candidates, vectors, hide)
    traffic, language = requests_of(workspace, corpus).traffic, workspace.text_settings().language
    decided = state.labels.decided(corpus)
    return Guide(
        project=title or workspace.name,
        date=date.today(),
        revision=state.revision or 0,
        language=language,
        instructions=state.settings.get(INSTRUCTIONS_SETTING, ""),
        masked=mask,
        basis=traffic.basis,
        drafted=int(state.labels.drafted(corpus).sum()),
        unlabelled_traffic=traffic.basis.total - traffic.count(decided),
        entries=writer.entries(
            examples,
            labelled={intent.name: intent.utterances for intent in intents},
            shares={intent.name: intent.share for intent in intents} if traffic.count(decided) else {},
        ),
        out_of_scope=writer.out_of_scope(_OUT_OF_SCOPE_EXAMPLES),
        entity_types=_entity_types(workspace, corpus, hide if mask else None),
    )


def _candidates(corpus: Corpus, state: State) -> tuple[list[int], list[Candidate]]:
    """Pinned utterances, then one for each set of a family's members that are labelled alike."""
    names = {intent.id: intent.name for intent in state.intents.values()}
    pinned: dict[int, list[str]] = defaultdict(list)
    for (utterance_id, intent_id), example in state.pins.items():
        # As in the workbench, a pin counts only while the label agrees with it.
        if intent_id in names and (intent_id in state.labels.of(utterance_id).intents) == example:
            pinned[utterance_id].append(names[intent_id])

    counts = dict.fromkeys(corpus.rows_present(np.array(sorted(pinned), np.int64)).tolist(), 1)
    by_answer: dict[object, list[int]] = defaultdict(list)
    for label, ids in state.labels.by_label.items():
        if not label.disputed and label.mark != Mark.IGNORED and (label.decided or label.refused):
            by_answer[label.intents, label.refused, label.dismissed] += corpus.rows_present(ids).tolist()
    for rows in by_answer.values():
        counts |= _one_per_family(corpus, sorted(rows))

    candidates = []
    for row in (rows := sorted(counts)):
        label = state.labels.of(utterance_id := int(corpus.ids[row]))
        has, pins = {names[id_] for id_ in label.intents}, pinned.get(utterance_id, [])
        candidates.append(
            Candidate(
                text=corpus.texts[row],
                tokens=corpus.tokens[row],
                family=int(corpus.family_of[row]),
                language=corpus.languages[row],
                count=counts[row],
                intents=tuple(sorted(has)),
                refused=tuple(sorted({*(names[id_] for id_ in label.refused), *pins} - has)),
                pinned=tuple(pins),
                out_of_scope=label.mark == Mark.OUT_OF_SCOPE,
                fluent=corpus.cleaned[row] == corpus.texts[row],
            )
        )
    return rows, candidates


def _one_per_family(corpus: Corpus, rows: Sequence[int]) -> dict[int, int]:
    """For the largest families among `rows` and a fair draw of the rest: the commonest wording's row, and the size."""
    families = defaultdict(list)
    for row, family in zip(rows, corpus.family_of[rows].tolist(), strict=True):
        families[family].append(row)
    drawn = random.Random(0).sample(list(families.values()), len(families))
    chosen = {}
    for members in sorted(drawn, key=len, reverse=True)[:_CANDIDATES_PER_INTENT]:
        wordings = Counter(corpus.texts[row] for row in members)
        chosen[min(members, key=lambda row: (-wordings[corpus.texts[row]], len(corpus.texts[row])))] = len(members)
    return chosen


def _entity_types(workspace: Workspace, corpus: Corpus, hide: Masker | None) -> tuple[EntityType, ...]:
    """The types that occur in the project, the commonest first."""
    texts_with = defaultdict(list)
    for text, tokens in zip(corpus.texts, corpus.tokens, strict=True):
        for name in set(_ENTITY_TOKEN.findall(tokens)):
            texts_with[name].append(text)
    preprocessor, types = workspace.preprocessor(), []
    for name, texts in texts_with.items():
        values = Counter(
            one_line(entity.text).lower()
            for processed in preprocessor.process_all(list(dict.fromkeys(texts))[:_ENTITY_SOURCES])
            if not (hide and (_PERSONAL_TYPE.search(name) or hide(processed.text) != processed.text))
            for entity in processed.entities
            if entity.type == name
        )
        types.append(EntityType(name, len(texts), tuple(value for value, _ in values.most_common(_ENTITY_EXAMPLES))))
    return tuple(sorted(types, key=lambda kind: (-kind.count, kind.name)))
