"""A project in numbers."""

from dataclasses import dataclass

from intentry.core.records import Mark
from intentry.core.shares import ShareBasis
from intentry.project.corpus import NO_CONVERSATION, Corpus
from intentry.project.memory import remembered
from intentry.project.requests import requests_of
from intentry.project.source import Source
from intentry.project.workspace import Workspace


@dataclass(frozen=True)
class Reduction:
    """The workbench paper's table: the count of utterances, then of the distinct ones left after each stage."""

    original: int
    as_typed: int
    after_normalisation: int
    after_entities: int
    after_features: int


@dataclass(frozen=True, kw_only=True)
class CountedSource(Source):
    utterances: int


@dataclass(frozen=True, kw_only=True)
class Stats:
    name: str
    language: str
    languages: dict[str, float]
    """Each language's share of the utterances."""
    utterances: int
    families: int
    redundancy: float
    """1 - families / utterances."""
    reduction: Reduction
    intents: int
    labelled: int
    """Utterances to which people have given at least one intent."""
    drafted: int
    """Those whose intents are only drafted."""
    out_of_scope: int
    ignored: int
    disputed: int
    unlabelled: int
    left_out: int
    """Turns of conversations that are neither labelled nor found to be requests. They are not `unlabelled`."""
    conflicts: int
    """Families whose members are labelled differently."""
    traffic: int
    """Utterances that customers said, less those that are ignored or left out."""
    basis: ShareBasis
    all_turns: bool | None
    """Whether every turn of a conversation counts. None if the project has no conversations."""
    share_labelled: float
    """Of the `basis`, the share that people have given an intent or put out of scope."""
    share_drafted: float
    """The share that has only drafted intents."""
    sources: list[CountedSource]


def stats(workspace: Workspace) -> Stats:
    """Counts, and the reduction at each stage of preprocessing."""
    corpus, state = workspace.corpus(), workspace.state()
    labels = state.labels
    decided, requests = labels.decided(corpus), requests_of(workspace, corpus, labels)
    return Stats(
        name=workspace.name,
        language=workspace.text_settings().language,
        languages=corpus.language_shares(),
        utterances=len(corpus),
        families=corpus.family_count,
        redundancy=1 - corpus.family_count / len(corpus) if len(corpus) else 0.0,
        reduction=_reduction(workspace, corpus),
        intents=len(state.intents),
        labelled=sum(len(ids) for label, ids in labels.by_label.items() if label.by_people.intents),
        drafted=int((drafted := labels.drafted(corpus)).sum()),
        out_of_scope=len(labels.marked(Mark.OUT_OF_SCOPE)),
        ignored=len(labels.marked(Mark.IGNORED)),
        disputed=len(labels.disputed()),
        unlabelled=int((requests.rows & ~decided).sum()),
        left_out=int((requests.left_out & ~drafted).sum()),
        conflicts=len(labels.conflicting_families(corpus)),
        traffic=int(requests.traffic.rows.sum()),
        basis=requests.traffic.basis,
        all_turns=workspace.all_turns() if (corpus.conversation_of != NO_CONVERSATION).any() else None,
        share_labelled=requests.traffic.of(decided & ~drafted),
        share_drafted=requests.traffic.of(decided) - requests.traffic.of(decided & ~drafted),
        sources=[
            CountedSource(**vars(source), utterances=int((corpus.source_ids == source.id).sum()))
            for source in state.sources.values()
        ],
    )


@remembered
def _reduction(_: Workspace, corpus: Corpus) -> Reduction:
    def distinct(values: list[str] | list[int]) -> int:
        # A later stage may part what an earlier one joined: utterances that reduce to nothing are not thereby equal.
        return len(set(zip(corpus.family_of.tolist(), values, strict=True)))

    normalised = distinct(corpus.normalised.tolist())
    return Reduction(
        len(corpus), len(set(corpus.texts)), normalised, min(normalised, distinct(corpus.tokens)), corpus.family_count
    )
