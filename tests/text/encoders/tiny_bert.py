"""A small BERT with random weights, as sentence-transformers would save it, and a slow way to run it."""

import json

import numpy as np
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from intentry.text.encoders.bert import bert_graph

WORDS = ["[UNK]", "[CLS]", "[SEP]", "pay", "my", "bill", "close", "it"]
WIDTH, INNER, HEADS, LAYERS = 32, 64, 4, 2
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_attention_heads": HEADS,
    "num_hidden_layers": LAYERS,
    "layer_norm_eps": 1e-12,
}
MATRICES = {
    **{f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")},
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (INNER, WIDTH),
    "output.dense": (WIDTH, INNER),
}


def random_weights(seed=0):
    rng = np.random.default_rng(seed)
    tables = {"word": len(WORDS), "position": 128, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": rng.normal(size=(rows, WIDTH)) for name, rows in tables.items()}
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, shape in MATRICES.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.2, shape)
            weights[f"{layer}.{name}.bias"] = rng.normal(0, 0.2, shape[0])
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = rng.normal(1, 0.2, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = rng.normal(0, 0.2, WIDTH)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def states_by_hand(weights, ids):
    def dense(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(rows, name):
        scores = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return scores * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    words, places, kinds = (weights[f"embeddings.{it}_embeddings.weight"] for it in ("word", "position", "token_type"))
    rows = normalised(words[ids].astype(float) + places[: len(ids)] + kinds[0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = [np.hsplit(dense(rows, f"{layer}.attention.self.{it}"), HEADS) for it in ("query", "key", "value")]
        heads = [softmax(q @ k.T / np.sqrt(WIDTH / HEADS), axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        attended = dense(np.hstack(heads), f"{layer}.attention.output.dense")
        rows = normalised(rows + attended, f"{layer}.attention.output")
        inner = dense(rows, f"{layer}.intermediate.dense")
        rows = normalised(
            rows + dense(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )
    return rows


def write_folder(folder, pooling=None, modules=("Transformer", "Pooling", "Normalize"), onnx=False):
    """With `onnx`, the weights are in a graph and not in safetensors."""
    (folder / "1_Pooling").mkdir(parents=True)
    steps = [
        {"type": f"sentence_transformers.models.{kind}", "path": f"{number}_{kind}" if number else ""}
        for number, kind in enumerate(modules)
    ]
    pooling = pooling or {"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}
    for name, content in {"modules.json": steps, "config.json": CONFIG, "1_Pooling/config.json": pooling}.items():
        (folder / name).write_text(json.dumps(content))
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    if onnx:
        (folder / "onnx").mkdir()
        (folder / "onnx/model.onnx").write_bytes(bert_graph(random_weights(), CONFIG, int8=False))
    else:
        save_file(random_weights(), folder / "model.safetensors")
    return str(folder)
