"""Rewrites the encoder's graph to int8, with activation scales that are fixed in advance.

ONNX Runtime's dynamic quantisation takes one scale from the whole batch, so a vector would depend on
its neighbours. Its static quantisation also rounds every product to eight bits, which BERT's outlying
channels do not survive. Here only the inputs of each product are rounded, after those channels' range
has been moved into the weights (SmoothQuant, Xiao et al. 2023).
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]
_WEIGHT_LEVELS = 63  # seven bits: with eight, processors that lack VNNI saturate


def quantise(model: onnx.ModelProto, samples: Iterable[NDArray[np.int64]]) -> onnx.ModelProto:
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = defaultdict(list)
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in constants:
            products[node.input[0]].append(node)
    ranges = _ranges(model, list(products), samples)
    nodes: list[onnx.NodeProto] = []

    def emit(
        op: str, inputs: list[str | NDArray[np.generic]], output: str = "", **attributes: int | str
    ) -> str:
        output = output or f"int8_{len(nodes)}"
        names = [each if isinstance(each, str) else f"{output}_{at}" for at, each in enumerate(inputs)]
        constants.update(
            {name: each for name, each in zip(names, inputs, strict=True) if not isinstance(each, str)}
        )
        nodes.append(helper.make_node(op, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    for node in graph.node:
        source = node.input[0] if node.input else ""
        if (
            node.op_type == "Gather" and source in constants and constants[source].size > 1e6
        ):  # word embeddings
            table, scales = _rounded(constants[source], axis=1, levels=127)
            rows = emit("Cast", [emit("Gather", [table, node.input[1]])], to=onnx.TensorProto.FLOAT)
            emit("Mul", [rows, emit("Gather", [scales, node.input[1]])], node.output[0])
        elif node not in products.get(source, []):
            nodes.append(node)
        elif node is products[source][0] or node == products[source][0]:
            low, high = ranges[source]
            weights = [constants[product.input[1]] for product in products[source]]
            smoothing = np.sqrt(np.maximum(np.maximum(-low, high), 1e-3) / np.abs(np.hstack(weights)).max(1))
            bottom, top = min((low / smoothing).min(), 0), (high / smoothing).max()
            scale = np.array((top - bottom) / 255, np.float32)
            zero = np.array(np.round(-bottom / scale), np.uint8)
            rounded = emit("QuantizeLinear", [emit("Mul", [source, 1 / smoothing]), scale, zero])
            for product, weight in zip(products[source], weights, strict=True):
                matrix, scales = _rounded(weight * smoothing[:, None], axis=0, levels=_WEIGHT_LEVELS)
                inputs = [rounded, matrix, scale, scales[0], zero]
                emit("MatMulIntegerToFloat", inputs, product.output[0], domain="com.microsoft")

    used = {name for node in nodes for name in node.input}
    kept = [numpy_helper.from_array(array, name) for name, array in constants.items() if name in used]
    rewritten = helper.make_graph(
        nodes, graph.name, graph.input, graph.output, kept, value_info=graph.value_info
    )
    opsets = {opset.domain: opset for opset in [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]}
    return helper.make_model(rewritten, opset_imports=list(opsets.values()), ir_version=model.ir_version)


def _rounded(matrix: Floats, axis: int, levels: int) -> tuple[NDArray[np.int8], Floats]:
    scales = np.maximum(np.abs(matrix).max(axis, keepdims=True), 1e-8) / levels
    return np.round(matrix / scales).astype(np.int8), scales.astype(np.float32)


def _ranges(
    model: onnx.ModelProto, names: list[str], samples: Iterable[NDArray[np.int64]]
) -> dict[str, tuple[Floats, Floats]]:
    """The least and greatest value that each channel of each named tensor takes on the samples."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = onnxruntime.InferenceSession(probe.SerializeToString())
    extremes = defaultdict(list)
    for tokens in samples:
        for name, values in zip(names, session.run(names, {"tokens": tokens}), strict=True):
            channels = values.reshape(-1, values.shape[-1])
            extremes[name] += [channels.min(0), channels.max(0)]
    return {name: (np.min(seen, 0), np.max(seen, 0)) for name, seen in extremes.items()}
