"""Makes a transformer fast on a CPU: fused operators and per-channel int8 weights."""

import logging
from collections.abc import Sequence
from pathlib import Path

import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

FUSED_DOMAIN = "com.microsoft"


def compile_transformer(source: Path, target: Path, inner_layers: Sequence[int] = ()) -> None:
    """The states after `inner_layers`, counted from 0, become further outputs."""
    # Both tools log advice meant for whoever wrote the model.
    logging.disable(logging.WARNING)
    try:
        fused = optimize_model(str(source), model_type="bert", opt_level=0)
        fused.topological_sort()
        if all(opset.domain != FUSED_DOMAIN for opset in fused.model.opset_import):
            fused.model.opset_import.append(onnx.helper.make_opsetid(FUSED_DOMAIN, 1))
        graph = fused.model.graph
        # A layer has two normalisations, and ends with the second.
        norms = [node.output[0] for node in graph.node if node.op_type == "SkipLayerNormalization"]
        graph.output.extend(
            onnx.helper.make_tensor_value_info(norms[2 * layer + 1], onnx.TensorProto.FLOAT, None)
            for layer in inner_layers
        )
        nodes = [part for node in graph.node for part in _without_skip_norm(node)]
        graph.ClearField("node")
        graph.node.extend(nodes)
        quantize_dynamic(
            fused.model,
            target,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            # Full-range weights overflow on processors without VNNI.
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)


def _without_skip_norm(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """Attention is fused only beside this operator, which takes five times as long as its parts."""
    if node.op_type != "SkipLayerNormalization":
        return [node]
    states, skipped, scale, shift, *bias = node.input
    parts = []
    for number, addend in enumerate([*bias, skipped]):
        total = f"{node.output[0]}_sum_{number}"
        parts.append(onnx.helper.make_node("Add", [states, addend], [total]))
        states = total
    norm = onnx.helper.make_node("LayerNormalization", [states, scale, shift], node.output[:1])
    norm.attribute.extend(node.attribute)
    return [*parts, norm]
