"""What is done to an encoder's files, and the network that comes of it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from intentry.core.errors import IntentryError
from intentry.core.files import cache_folder, replacing
from intentry.core.progress import step
from intentry.text.encoders.folders import ONNX_MODEL, TOKENIZER, EncoderFolder, Plan, Runtime
from intentry.text.encoders.networks import Network, OnnxNetwork, TorchNetwork

# Stored models hold checksums that include this. Whoever changes the vectors that `bert.py` or `windows.py` give must
# add a version, and keep this one's behaviour, as `first_release` keeps the one before.
_VERSION = 2
_GRAPH = 2  # raised when `bert.py` reaches the same vectors by another graph, so that a kept one is built again


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a text's vector."""

    folder: EncoderFolder
    adapter: bytes | None = field(default=None, repr=False)
    int8: bool = False
    first_release: bool = False
    """As in version 0.1.0: the published network, and only the start of a long text."""

    @cached_property
    def plan(self) -> Plan:
        return self.folder.first_release_plan() if self.first_release else self.folder.plan()

    @cached_property
    def checksum(self) -> str:
        """Of the inputs, since the bytes of a graph may differ between versions of onnx."""
        whole = hashlib.sha256(b"".join(map(self.folder.digest, self.plan.contents)))
        if not self.first_release:
            whole.update(json.dumps([_VERSION, self.plan.pooling, self.plan.most_tokens, self.int8]).encode())
            whole.update(self.adapter or b"")
        return whole.hexdigest()


@cache
def network(recipe: Recipe) -> Network:
    folder, plan = recipe.folder, recipe.plan
    try:
        if plan.runtime == Runtime.TORCH:
            return TorchNetwork(folder.name, folder.path)
        return _on_onnx(recipe, folder.path / ONNX_MODEL) if plan.runtime == Runtime.ONNX else _bert(recipe)
    except IntentryError:
        raise
    except Exception as error:  # none of these libraries has a base class for its errors
        raise folder.damaged(error) from error


def _bert(recipe: Recipe) -> Network:
    kept = cache_folder() / "encoders" / f"{recipe.checksum[:16]}-{_GRAPH}.onnx"
    with suppress(Exception):  # it is missing or damaged, and so is built again
        return _on_onnx(recipe, kept)

    from intentry.text.encoders.bert import bert_graph
    from intentry.text.encoders.weights import adapted, read_weights

    with step("Preparing the encoder"):
        weights = read_weights(recipe.plan.contents[0])
        weights = adapted(weights, recipe.adapter) if recipe.adapter else weights
        graph = bert_graph(weights, recipe.plan.bert, int8=recipe.int8, outliers=recipe.folder.outliers(recipe.plan))
    with suppress(IntentryError, OSError), replacing(kept) as draft:  # without a cache, only the next start is slower
        draft.write_bytes(graph)
    return _on_onnx(recipe, graph)


def _on_onnx(recipe: Recipe, graph: Path | bytes) -> Network:
    plan = recipe.plan
    truncate_at = plan.most_tokens if recipe.first_release else None
    return OnnxNetwork(
        graph, recipe.folder.path / TOKENIZER, plan.pooling, truncate_at, skips_padding=plan.runtime != Runtime.ONNX
    )
