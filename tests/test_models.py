import json
import math
import socket

import numpy as np
import pytest

from tedder import Tedder
from tedder.core.settings import Settings
from tedder.models.local import LocalModels

WIDTH, HEADS = 32, 4
WORDS = ["[UNK]", "gulls", "nest", "on", "roofs"]


@pytest.fixture
def checkpoint(tmp_path):
    """A one-layer BERT with random weights, in a folder as the hub lays it out."""
    rng = np.random.default_rng(0)
    layer = "encoder.layer.0."
    shapes = {f"embeddings.{name}_embeddings": (8, WIDTH) for name in ("word", "position", "token_type")}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    shapes |= {layer + name: (WIDTH, WIDTH) for name in [*dense, "intermediate.dense", "output.dense"]}
    shapes |= dict.fromkeys(
        ["embeddings.LayerNorm", layer + "attention.output.LayerNorm", layer + "output.LayerNorm"], (WIDTH,)
    )
    tensors, header, data = {}, {}, b""
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = rng.normal(len(shape) == 1, 0.2, shape).astype("<f4")
        tensors[f"{name}.bias"] = rng.normal(0, 0.1, shape[0]).astype("<f4")
    for name, tensor in tensors.items():
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [len(data), len(data) + tensor.nbytes]}
        data += tensor.tobytes()
    folder = tmp_path / "tiny"
    folder.mkdir()
    encoded = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(encoded).to_bytes(8, "little") + encoded + data)
    config = {"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 1, "num_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(config))
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordPiece({word: n for n, word in enumerate(WORDS)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder, {name.removeprefix(layer): tensor for name, tensor in tensors.items()}


def plain_bert(weights, ids):
    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * weights[f"{name}.weight"] + weights[
            f"{name}.bias"
        ]

    word, position, kind = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    x = norm(word[ids] + position[: len(ids)] + kind[0], "embeddings.LayerNorm")
    q, k, v = (dense(x, f"attention.self.{name}").reshape(len(ids), HEADS, -1) for name in ("query", "key", "value"))
    attention = np.exp(np.einsum("ahd,bhd->hab", q, k) / math.sqrt(WIDTH / HEADS))
    mixed = np.einsum("hab,bhd->ahd", attention / attention.sum(-1, keepdims=True), v).reshape(len(ids), -1)
    x = norm(x + dense(mixed, "attention.output.dense"), "attention.output.LayerNorm")
    wide = dense(x, "intermediate.dense")
    return norm(
        x + dense(wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2, "output.dense"), "output.LayerNorm"
    )


def test_a_model_from_a_folder_computes_what_plain_bert_does(tmp_path, checkpoint):
    folder, weights = checkpoint
    embedder = LocalModels(Settings.load(cache=tmp_path / "cache", embedder=folder, offline=True)).embedder()
    expected = plain_bert(weights, [1, 2, 3, 4]).mean(axis=0)
    assert embedder.embed(["gulls nest on roofs"])[0] @ expected / np.linalg.norm(expected) > 0.999


def test_the_first_model_that_can_be_had_is_used_and_one_of_the_wrong_kind_is_named(tmp_path, checkpoint):
    folder, _ = checkpoint
    models = LocalModels(
        Settings.load(cache=tmp_path / "cache", embedder=f"no/such, {folder}", reader=folder, offline=True)
    )
    assert models.embedder().name == str(folder)
    assert models.reader() is None
    assert "not an extractive question-answering model" in models.notes()[0]


def test_without_the_hub_search_is_lexical_and_says_so(command, monkeypatch, tmp_path, site, write):
    monkeypatch.setenv("TEDDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    (answer,) = command.json("ask", "Where do gulls nest?", write("a.md", "Seals swim. Gulls nest on the roof."))
    assert answer["value"] == "Gulls nest on the roof."
    assert "lexical only" in answer["notes"][0] and "could not be downloaded" in answer["notes"][0]
    assert "tedder models pull" in command("embed", status=3).stderr
    assert not command.json("models", "pull", status=1)[0]["ok"]


def test_cached_models_open_no_connection(bakery, tmp_path, write, monkeypatch):
    bakery.ask("How much is the rent?")
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    with Tedder(tmp_path / "home") as tedder:
        answer = tedder.ask("Where do gulls nest?", write("a.md", "Gulls nest on the roof."))
    assert (answer.value, answer.notes, attempts) == ("on the roof", [], [])
