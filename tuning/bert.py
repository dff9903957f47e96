"""all-MiniLM-L6-v2 in torch, frozen, with a trainable low-rank change to each matrix of its layers."""

import json
from collections.abc import Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Self

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_MOST_TOKENS = 128
_TEXTS_PER_BATCH = 64


class Bert:
    """`weights` have their Hugging Face names. `adapter` holds `X.up` and `X.down`, and `X.weight` gains up @ down."""

    def __init__(self, weights: dict[str, Tensor], tokenizer: Tokenizer, layers: int, heads: int) -> None:
        self.weights, self.tokenizer, self.layers, self.heads = weights, tokenizer, layers, heads
        self.adapter: dict[str, Tensor] = {}

    @classmethod
    def download(cls, model: str = MODEL, revision: str = REVISION) -> Self:
        config_file, tokenizer_file, weights_file = (
            hf_hub_download(model, name, revision=revision)
            for name in ("config.json", "tokenizer.json", "model.safetensors")
        )
        config = json.loads(Path(config_file).read_text(encoding="utf-8"))
        tokenizer = Tokenizer.from_file(tokenizer_file)
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MOST_TOKENS)
        return cls(load_file(weights_file), tokenizer, config["num_hidden_layers"], config["num_attention_heads"])

    def add_adapter(self, rank: int, seed: int) -> None:
        """It changes nothing until it is trained, since each `up` starts at zero."""
        generator = torch.Generator().manual_seed(seed)
        for name, weight in sorted(self.weights.items()):
            if name.startswith("encoder.") and weight.ndim == 2:
                matrix, (outputs, inputs) = name.removesuffix(".weight"), weight.shape
                down = torch.randn(rank, inputs, generator=generator) / inputs**0.5
                self.adapter[f"{matrix}.down"] = down.requires_grad_()
                self.adapter[f"{matrix}.up"] = torch.zeros(outputs, rank, requires_grad=True)

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """Like calling it, for any number of texts, and without gradients."""
        starts = range(0, len(texts), _TEXTS_PER_BATCH)
        return torch.cat([self(texts[start : start + _TEXTS_PER_BATCH]) for start in starts])

    def __call__(self, texts: Sequence[str]) -> Tensor:
        """One unit row per text. The texts' tokens are laid end to end, so no work is spent on padding."""
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        lengths = [len(tokens[row]) for row in order]
        states = self._embed(
            ids=torch.tensor(list(chain.from_iterable(tokens[row] for row in order))),
            positions=torch.cat([torch.arange(length) for length in lengths]),
        )
        for layer in range(self.layers):
            states = self._layer(f"encoder.layer.{layer}", states, lengths)
        means = torch.stack([text.mean(dim=0) for text in states.split(lengths)])
        return functional.normalize(means)[torch.tensor(order).argsort()]

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        words, places, segments = (
            self.weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        return self._normalise("embeddings", words[ids] + places[positions] + segments[0])

    def _layer(self, layer: str, states: Tensor, lengths: list[int]) -> Tensor:
        attended = self._linear(f"{layer}.attention.output.dense", self._attend(layer, states, lengths))
        states = self._normalise(f"{layer}.attention.output", states + attended)
        inner = functional.gelu(self._linear(f"{layer}.intermediate.dense", states))
        return self._normalise(f"{layer}.output", states + self._linear(f"{layer}.output.dense", inner))

    def _attend(self, layer: str, states: Tensor, lengths: list[int]) -> Tensor:
        """Texts of one length lie side by side, and make a batch that needs no mask."""
        shapes = [(len(list(run)), length) for length, run in groupby(lengths)]
        sizes = [count * length for count, length in shapes]
        projections = [
            self._linear(f"{layer}.attention.self.{role}", states).split(sizes) for role in ("query", "key", "value")
        ]
        attended = []
        for shape, *parts in zip(shapes, *projections, strict=True):
            by_head = (part.view(*shape, self.heads, -1).transpose(1, 2) for part in parts)
            attended.append(functional.scaled_dot_product_attention(*by_head).transpose(1, 2).reshape_as(parts[0]))
        return torch.cat(attended)

    def _linear(self, matrix: str, inputs: Tensor) -> Tensor:
        outputs = functional.linear(inputs, self.weights[f"{matrix}.weight"], self.weights[f"{matrix}.bias"])
        if self.adapter:
            outputs.addmm_(inputs @ self.adapter[f"{matrix}.down"].T, self.adapter[f"{matrix}.up"].T)
        return outputs

    def _normalise(self, block: str, states: Tensor) -> Tensor:
        scale, shift = self.weights[f"{block}.LayerNorm.weight"], self.weights[f"{block}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, eps=1e-12)
