import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save

from intentry.text.encoders.bert import bert_graph
from intentry.text.encoders.weights import adapted
from tests.text.encoders.tiny_bert import CONFIG, INNER, WIDTH, WORDS, random_weights, states_by_hand


def states(weights, ids, int8, outliers=None):
    return onnxruntime.InferenceSession(bert_graph(weights, CONFIG, int8=int8, outliers=outliers)).run(
        None, {"input_ids": ids, "attention_mask": np.ones_like(ids)}
    )[0]


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.04)])
@pytest.mark.parametrize("seed", range(3))
def test_the_graph_computes_what_a_bert_does(seed, int8, tolerance):
    weights, ids = random_weights(seed), np.random.default_rng(seed).integers(len(WORDS), size=(3, 2 + 9 * seed))
    expected = np.stack([states_by_hand(weights, row) for row in ids])
    assert np.linalg.norm(states(weights, ids, int8) - expected) / np.linalg.norm(expected) < tolerance


@pytest.mark.parametrize("int8", [False, True])
def test_padding_and_neighbours_change_no_bit(int8):
    session = onnxruntime.InferenceSession(bert_graph(random_weights(), CONFIG, int8=int8))
    lengths, ids = [2, 5, 5, 9, 20], np.random.default_rng(0).integers(len(WORDS), size=(5, 20))
    mask = (np.arange(20) < np.array(lengths)[:, None]).astype(np.int64)
    [together] = session.run(None, {"input_ids": ids, "attention_mask": mask})
    for row, length in enumerate(lengths):
        own = np.s_[row : row + 1, :length]
        assert (together[own] == session.run(None, {"input_ids": ids[own], "attention_mask": mask[own]})[0]).all()


def test_naming_an_outlier_keeps_it_from_coarsening_the_other_dimensions():
    weights, ids = random_weights(), np.array([[1, 3, 4, 5, 6, 7, 2]])
    for name, array in weights.items():
        if name.endswith("LayerNorm.bias") and name.startswith("embeddings"):
            array[5] = 60
        elif name.startswith("encoder.layer.0.attention.self") and array.ndim == 2:
            array[:, 5] /= 60
    exact = states(weights, ids, int8=False)
    named, unnamed = (np.linalg.norm(states(weights, ids, True, outliers) - exact) for outliers in ({5: 4}, None))
    assert named < unnamed


def test_the_largest_products_do_not_saturate():
    # Equal inputs and equal weights all round to their highest step, which would overflow 16 bits at full range.
    weights, layer = random_weights(), "encoder.layer.0"
    weights[f"{layer}.intermediate.dense.weight"][:] = 0
    weights[f"{layer}.intermediate.dense.bias"][:] = 2
    weights[f"{layer}.output.dense.weight"][:] = np.linspace(-0.02, 0.02, WIDTH)[:, None]
    weights[f"{layer}.output.dense.bias"][:] = -2 * INNER * np.linspace(-0.02, 0.02, WIDTH)
    expected = states_by_hand(weights, [1, 3, 4, 2])
    found = states(weights, np.array([[1, 3, 4, 2]]), int8=True)[0]
    assert np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.04


def test_an_adapter_adds_its_product_to_the_matrices_that_it_names():
    weights, name, rng = random_weights(), "encoder.layer.1.intermediate.dense", np.random.default_rng(0)
    up, down = rng.normal(size=(INNER, 2)).astype(np.float16), rng.normal(size=(2, WIDTH)).astype(np.float16)
    changed = adapted(weights, save({f"{name}.up": up, f"{name}.down": down}))
    assert [key for key in weights if not np.array_equal(weights[key], changed[key])] == [f"{name}.weight"]
    assert changed[f"{name}.weight"] - weights[f"{name}.weight"] == pytest.approx(up.astype(float) @ down, abs=1e-6)
