"""Converting our transformer to CTranslate2's folder."""

from pathlib import Path
from typing import Any

import torch
from ctranslate2.specs import TransformerSpec

from smtnmt.nmt.backend import POSITIONS
from smtnmt.nmt.pytorch.corpus import END
from smtnmt.nmt.pytorch.transformer import EPSILON, Layer, Transformer, position_encodings
from smtnmt.nmt.vocabulary import Vocabulary


def convert(network: Transformer, vocabulary: Vocabulary, out: Path) -> None:
    """Writes the CTranslate2 folder `out`."""
    shape, names = network.architecture, vocabulary.names()
    spec = TransformerSpec.from_config(shape.layers, shape.heads, pre_norm=True)
    embeddings = network.embeddings.numpy()
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side, layers, norm in (
        (spec.encoder, network.encoder, network.encoder_norm),
        (spec.decoder, network.decoder, network.decoder_norm),
    ):
        side.position_encodings.encodings = position_encodings(torch.arange(POSITIONS), shape.width).numpy()
        side.layer_norm.gamma, side.layer_norm.beta = norm.weight.numpy(), norm.bias.numpy()
        for layer_spec, layer in zip(side.layer, layers, strict=True):
            _describe(layer_spec, layer, shape.width)
    spec.register_source_vocabulary(names)
    spec.register_target_vocabulary(names)
    spec.config.add_source_eos = True
    spec.config.decoder_start_token = names[END]
    spec.config.layer_norm_epsilon = EPSILON
    spec.validate()
    spec.optimize()
    out.mkdir()
    spec.save(str(out))


def _describe(spec: Any, layer: Layer, width: int) -> None:
    """Fills in CTranslate2's description of one layer."""
    blocks = [
        (spec.self_attention, spec.self_attention.linear, [layer.self_input, layer.self_output]),
        (spec.ffn, [spec.ffn.linear_0, spec.ffn.linear_1], [layer.expand, layer.contract]),
    ]
    if hasattr(spec, "attention"):
        ours = [layer.source_query, layer.source_input, layer.source_output]
        blocks.append((spec.attention, spec.attention.linear, ours))
    for block, linear_specs, linears in blocks:
        block.layer_norm.gamma, block.layer_norm.beta = torch.ones(width).numpy(), torch.zeros(width).numpy()
        for linear_spec, linear in zip(linear_specs, linears, strict=True):
            linear_spec.weight = linear.weight.numpy()
