"""The loss, and the loop that lowers it."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from tuning.bert import Bert
from tuning.corpus import Domain
from tuning.examples import Example, draw_examples

_log = logging.getLogger(__name__)

_WARM_UP_SHARE = 0.08
_STEPS_PER_REPORT = 50


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    steps: int = 800
    rank: int = 16
    learning_rate: float = 2e-3
    temperature: float = 0.08
    anchor_weight: float = 2
    structure_weight: float = 20
    scale: float = 0.8
    """How much of the learnt change is kept. Going part of the way carries over better to other businesses."""


def train(bert: Bert, sources: Sequence[Sequence[Domain]], settings: Settings) -> dict[str, Tensor]:
    """The adapter as it is shipped. Each step takes one domain from each source."""
    rng = random.Random(settings.seed)
    untuned = _encode_wordings(bert, [domain for source in sources for domain in source])
    bert.add_adapter(settings.rank, settings.seed)
    optimiser = torch.optim.AdamW(bert.adapter.values(), settings.learning_rate, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _rate(step, settings.steps))

    losses = []
    for step in range(1, settings.steps + 1):
        examples = [example for source in sources for example in draw_examples(_draw_domain(source, rng), rng)]
        loss = _loss(bert([example.text for example in examples]), examples, untuned, settings)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(bert.adapter.values(), 1)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % _STEPS_PER_REPORT == 0:
            _log.info("Step %d of %d: loss %.3f", step, settings.steps, sum(losses) / len(losses))
            losses.clear()

    return {
        name: (tensor.detach() * (settings.scale if name.endswith(".up") else 1)).half()
        for name, tensor in bert.adapter.items()
    }


def contrast(vectors: Tensor, examples: Sequence[Example], temperature: float) -> Tensor:
    """Cross-entropy over each example's cosines with the others. Those that share an intent with it are the answer."""
    itself = torch.eye(len(examples), dtype=torch.bool)
    shared = torch.tensor([[_overlap(one, other) for other in examples] for one in examples]).masked_fill(itself, 0)
    logits = (vectors @ vectors.T / temperature).masked_fill(itself, -1e4)
    return functional.cross_entropy(logits, functional.normalize(shared, p=1))


def _overlap(one: Example, other: Example) -> float:
    return len(set(one.intents) & set(other.intents)) / len(other.intents)


def _loss(vectors: Tensor, examples: Sequence[Example], untuned: dict[str, Tensor], settings: Settings) -> Tensor:
    # An anchor is the untuned vector of the bare request. It teaches the encoder to pass over what was added, and
    # stops it from forgetting distinctions that these intents do not need, but another business's will.
    anchors = functional.normalize(torch.stack([sum(untuned[text] for text in each.wordings) for each in examples]))
    drift = 1 - (vectors * anchors).sum(dim=1).mean()
    distortion = functional.mse_loss(vectors @ vectors.T, anchors @ anchors.T)
    return (
        contrast(vectors, examples, settings.temperature)
        + settings.anchor_weight * drift
        + settings.structure_weight * distortion
    )


def _encode_wordings(bert: Bert, domains: Sequence[Domain]) -> dict[str, Tensor]:
    distinct = {text for domain in domains for intent in domain.intents for text in intent.wordings + intent.titles}
    texts = sorted(distinct, key=lambda text: (len(text), text))
    _log.info("Encoding %d wordings with the untuned encoder", len(texts))
    return dict(zip(texts, bert.encode(texts), strict=True))


def _draw_domain(domains: Sequence[Domain], rng: random.Random) -> Domain:
    return rng.choices(domains, weights=[len(domain.intents) for domain in domains])[0]


def _rate(step: int, steps: int) -> float:
    """The share of the full learning rate: a short rise, then a straight fall to nothing."""
    return min((step + 1) / (_WARM_UP_SHARE * steps), (steps - step) / ((1 - _WARM_UP_SHARE) * steps), 1)
