"""An encoder's folder: which of its files count, and how they say that it is to be run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from intentry.core.errors import UnavailableError
from intentry.text.encoders.networks import POOLINGS

ONNX_MODEL, SAFETENSORS = "onnx/model.onnx", "model.safetensors"
TOKENIZER, MODULES = "tokenizer.json", "modules.json"
TORCH_FILES = ("*.json", "*.txt", "*.model", SAFETENSORS, "*_Dense/*.safetensors")

_CONFIG = "config.json"
_INPUT_CONFIG, _PROMPT_CONFIG = "sentence_bert_config.json", "config_sentence_transformers.json"
_USUAL_TOKENS = 128
_LARGEST_GRAPH = 2_000_000_000  # bytes; protobuf's limit is a little higher
_PLAIN_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}

# The defaults are known by the SHA-256 of their weights, so that a copy is treated alike under any name.
_ENGLISH_ONNX = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"
_ENGLISH_SAFETENSORS = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"
_MULTILINGUAL = "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
_ENGLISH_CONFIG = {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "layer_norm_eps": 1e-12}
_ENGLISH_OUTLIERS = {99: 4, 63: 2, 157: 2, 223: 2, 338: 2}  # in most layers, these dimensions dwarf the others


class Runtime(StrEnum):
    BERT = "bert"
    """A graph that is written here from the weights."""
    ONNX = "onnx"
    """The folder's own graph."""
    TORCH = "torch"


@dataclass(frozen=True)
class Plan:
    """How to run a folder."""

    runtime: Runtime
    contents: Sequence[Path]
    """The files whose bytes decide the vectors. Unless torch runs it, the weights come first."""
    descriptions: Sequence[Path] = ()
    """The files that the other fields were read from."""
    pooling: str = "mean"
    most_tokens: int = _USUAL_TOKENS
    bert: Mapping[str, Any] = field(default_factory=dict)


class EncoderFolder:
    def __init__(self, name: str, path: Path, revision: str | None = None) -> None:
        self.name, self.path, self.revision = name, path, revision
        self._digests: dict[Path, bytes] = {}

    def plan(self) -> Plan:
        """ONNX Runtime wherever it can do just what the folder says, and otherwise sentence-transformers."""
        try:
            return self._plan()
        except (OSError, ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
            raise self.damaged(error) from error

    def first_release_plan(self) -> Plan:
        """As version 0.1.0 ran it, whatever `modules.json` said of the ONNX file."""
        if self._has(ONNX_MODEL, TOKENIZER):
            return Plan(Runtime.ONNX, self._matching((ONNX_MODEL, TOKENIZER)))
        return Plan(Runtime.TORCH, self._matching(TORCH_FILES))

    def needs_torch(self) -> bool:
        """Judged by the small files alone, before safetensors are downloaded."""
        return not self._is_bert() or bool(self._obstacle())

    def takes_adapter(self, plan: Plan) -> bool:
        return plan.pooling == "mean" and self._is_among(plan, _ENGLISH_ONNX, _ENGLISH_SAFETENSORS)

    def takes_int8(self, plan: Plan) -> bool:
        """Rounding ruins some networks, so it is kept for those on which it was measured."""
        return self._is_among(plan, _ENGLISH_ONNX, _ENGLISH_SAFETENSORS, _MULTILINGUAL)

    def outliers(self, plan: Plan) -> Mapping[int, int]:
        return _ENGLISH_OUTLIERS if self._is_among(plan, _ENGLISH_ONNX, _ENGLISH_SAFETENSORS) else {}

    def digest(self, file: Path) -> bytes:
        if file not in self._digests:
            with file.open("rb") as stream:
                self._digests[file] = hashlib.file_digest(stream, "sha256").digest()
        return self._digests[file]

    def damaged(self, error: Exception) -> UnavailableError:
        return UnavailableError(f"The encoder in {self.path} is damaged ({error}). Delete it and fetch it again.")

    def _plan(self) -> Plan:
        onnx, safetensors, tokenizer = self.path / ONNX_MODEL, self.path / SAFETENSORS, self.path / TOKENIZER
        most_tokens = self._json(_INPUT_CONFIG).get("max_seq_length") or _USUAL_TOKENS
        most_tokens = min(most_tokens, self._json(_CONFIG).get("max_position_embeddings", most_tokens))
        obstacle, has_onnx = self._obstacle(), self._has(ONNX_MODEL, TOKENIZER)
        if obstacle and has_onnx and not self._has(SAFETENSORS):
            raise UnavailableError(
                f"The encoder {self.name} {obstacle}, which Intentry cannot do with its ONNX file. "
                f"Use a copy with {SAFETENSORS}, or another encoder."
            )
        if obstacle:
            return Plan(Runtime.TORCH, self._matching(TORCH_FILES), most_tokens=most_tokens)
        described = [
            self.path / file for file in (MODULES, _CONFIG, _INPUT_CONFIG, *self._pooling_files()) if self._has(file)
        ]
        settings = described, self._poolings()[0], most_tokens
        if has_onnx and self.digest(onnx).hex() == _ENGLISH_ONNX:
            return Plan(Runtime.BERT, [onnx, tokenizer], *settings, _ENGLISH_CONFIG)
        if self._has(SAFETENSORS) and self._is_bert() and _fits_a_graph(safetensors):
            return Plan(Runtime.BERT, [safetensors, tokenizer, self.path / _CONFIG], *settings, self._json(_CONFIG))
        if has_onnx:
            return Plan(Runtime.ONNX, [onnx, tokenizer], *settings)
        return Plan(Runtime.TORCH, self._matching(TORCH_FILES), most_tokens=most_tokens)

    def _obstacle(self) -> str | None:
        """What the folder asks for beyond one transformer and one pooling."""
        steps = [(module["type"].rpartition(".")[2], module["path"]) for module in self._json(MODULES)]
        kinds = [kind for kind, _ in steps if kind != "Normalize"]
        if steps and kinds != ["Transformer", "Pooling"]:
            return f"has the modules {', '.join(kinds)}"
        if steps and (steps[0][1] or any(Path(path).name != path or path == ".." for _, path in steps)):
            return "keeps its modules in other folders"
        if len(poolings := self._poolings()) != 1 or poolings[0] not in POOLINGS:
            return f"pools by {' and '.join(poolings) or 'no known mode'}"
        if self._json(_PROMPT_CONFIG).get("default_prompt_name") or self._json(_INPUT_CONFIG).get("do_lower_case"):
            return "rewrites each text before reading it"
        return None

    def _pooling_files(self) -> list[str]:
        if not self._has(MODULES):
            return [file for file in [f"1_Pooling/{_CONFIG}"] if self._has(file)]
        return [f"{module['path']}/{_CONFIG}" for module in self._json(MODULES) if module["type"].endswith("Pooling")]

    def _poolings(self) -> list[str]:
        if not (files := self._pooling_files()):
            return ["mean"]
        config = json.loads((self.path / files[0]).read_bytes())
        # Older versions of sentence-transformers write a flag for each mode, such as `pooling_mode_cls_token`.
        flags = [key.split("_")[2] for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
        modes = config.get("pooling_mode", flags)
        return [modes] if isinstance(modes, str) else list(modes)

    def _is_bert(self) -> bool:
        config = {"position_embedding_type": "absolute"} | self._json(_CONFIG)
        return self._has(MODULES, TOKENIZER) and _PLAIN_BERT.items() <= config.items()

    def _is_among(self, plan: Plan, *digests: str) -> bool:
        return plan.runtime == Runtime.BERT and self.digest(plan.contents[0]).hex() in digests

    def _has(self, *files: str) -> bool:
        return all((self.path / file).is_file() for file in files)

    def _json(self, file: str) -> Any:
        return json.loads((self.path / file).read_bytes()) if self._has(file) else {}

    def _matching(self, patterns: Sequence[str]) -> list[Path]:
        return sorted({path for pattern in patterns for path in self.path.rglob(pattern)})


def _fits_a_graph(weights: Path) -> bool:
    """Not if it is too large, in a type that NumPy lacks, or named as part of a larger network."""
    with safe_open(weights, "numpy") as file:
        types = {name: file.get_slice(name).get_dtype() for name in file.keys()}  # noqa: SIM118  (it is no dictionary)
    return types.get("embeddings.LayerNorm.weight") in ("F16", "F32") and weights.stat().st_size < _LARGEST_GRAPH
