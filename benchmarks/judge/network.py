"""The judge as PyTorch trains it, and its export as the quantised file that ships."""

import tempfile
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import gelu

from webagent.instructions.judge.inputs import Match
from webagent.instructions.judge.model import ANSWERS, MARKS, WORD_MARKS

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
WIDTH, HEADS, LAYERS, POSITIONS = 384, 12, 6, 256
DROPOUT = 0.1


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    weight, bias = (torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, 1e-12)
    norm.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


def _first_marks(sides: Tensor) -> Tensor:
    """What they have in common starts alike: the side, the match and the capitals."""
    matches, capitals = (0.03 * torch.randn(count, WIDTH) for count in (len(Match), 2))
    matches[0] = capitals[0] = 0
    words = sides[:, None, None] + capitals[None, :, None] / 2 + matches[None, None]
    return torch.cat([words.flatten(0, 2), sides[0] + 0.03 * torch.randn(MARKS - WORD_MARKS, WIDTH)])


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], name: str) -> None:
        super().__init__()
        self.asking = _linear(
            weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        self.mixing = _linear(weights, f"{name}.attention.output.dense")
        self.widening = _linear(weights, f"{name}.intermediate.dense")
        self.narrowing = _linear(weights, f"{name}.output.dense")
        self.first_norm, self.second_norm = (
            _norm(weights, f"{name}.attention.output"),
            _norm(weights, f"{name}.output"),
        )

    def forward(self, tokens: Tensor, padding: Tensor | None) -> Tensor:
        parts = self.asking(tokens).float().unflatten(-1, (3, HEADS, WIDTH // HEADS)).permute(2, 0, 3, 1, 4)
        queries, keys, values = parts.unbind()
        with torch.autocast("cpu", enabled=False):  # for such short runs, far quicker than the fused kind
            logits = queries @ keys.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
            shares = (logits if padding is None else logits.masked_fill(padding, -1e4)).softmax(-1)
            attended = (shares @ values).transpose(1, 2).flatten(2)
        tokens = self.first_norm(tokens + self.mixing(attended))
        return self.second_norm(tokens + self.narrowing(gelu(self.widening(tokens))))


class Judge(nn.Module):
    """A pretrained BERT, with an embedding for our marks and two small heads."""

    def __init__(self, base: str = BASE) -> None:
        super().__init__()
        stored = load_file(hf_hub_download(base, "model.safetensors"))
        weights = {name.removeprefix("bert."): weight for name, weight in stored.items()}
        self.words = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        self.positions = nn.Embedding.from_pretrained(
            weights["embeddings.position_embeddings.weight"][:POSITIONS]
        )
        self.marks = nn.Embedding.from_pretrained(
            _first_marks(weights["embeddings.token_type_embeddings.weight"]), freeze=False
        )
        self.norm, self.dropout = _norm(weights, "embeddings"), nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{number}") for number in range(LAYERS))
        self.odds, self.bounds = nn.Linear(WIDTH, len(ANSWERS)), nn.Linear(WIDTH, 2)

    def forward(self, ids: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        places = self.positions(torch.arange(ids.shape[1]))
        tokens = self.dropout(self.norm(self.words(ids) + places + self.marks(marks)))
        padding = (ids == 0)[:, None, None, :] if self.training else None  # the product pads nothing
        for layer in self.layers:
            tokens = layer(tokens, padding)
        return self.odds(tokens[:, 0]).float(), self.bounds(tokens).float()


def export(judge: Judge, file: Path) -> None:
    inputs = (torch.ones(1, 8, dtype=torch.long), torch.ones(1, 8, dtype=torch.long))
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "judge.onnx")
        torch.onnx.export(
            judge.eval(),
            inputs,
            whole,
            input_names=["ids", "marks"],
            output_names=["odds", "bounds"],
            dynamic_axes={name: {1: "tokens"} for name in ("ids", "marks", "bounds")},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits, since older processors overflow when they multiply eight.
        quantize_dynamic(whole, file, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
