"""Rewrites the encoder's graph to int8, with activation scales that are fixed in advance.

ONNX Runtime's dynamic quantisation takes one scale from the whole batch, so a vector would depend on
its neighbours. Its static quantisation also rounds every product to eight bits, which BERT's outlying
channels do not survive. Here only the inputs of each product are rounded, after those channels' range
has been moved into the weights (SmoothQuant, Xiao et al. 2023).
"""

from collections import defaultdict
from collections.abc import Container, Iterable

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Floats = NDArray[np.float32]
Input = str | NDArray[np.generic]
_WEIGHT_LEVELS = 63  # seven bits: with eight, processors that lack VNNI saturate


def quantise(model: onnx.ModelProto, samples: Iterable[NDArray[np.int64]]) -> onnx.ModelProto:
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = defaultdict(list)
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in constants:
            products[node.input[0]].append(node)
    biased = _biased(graph, {node.output[0] for group in products.values() for node in group}, constants)
    ranges = _ranges(model, list(products), samples)
    nodes: list[onnx.NodeProto] = []

    def emit(op: str, inputs: list[Input], output: str = "", **attributes: int | str) -> str:
        output = output or f"int8_{len(nodes)}"
        names = [each if isinstance(each, str) else f"{output}_{at}" for at, each in enumerate(inputs)]
        constants.update(
            {name: each for name, each in zip(names, inputs, strict=True) if not isinstance(each, str)}
        )
        nodes.append(helper.make_node(op, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    for node in graph.node:
        source = node.input[0] if node.input else ""
        if node.op_type == "Gather" and np.size(constants.get(source, 0)) > 1e6:  # the word embeddings
            table, scales = _rounded(constants[source], axis=1, levels=127)
            rows = emit("Cast", [emit("Gather", [table, node.input[1]])], to=onnx.TensorProto.FLOAT)
            emit("Mul", [rows, emit("Gather", [scales, node.input[1]])], node.output[0])
        elif node.op_type == "Add" and not biased.keys().isdisjoint(node.input):
            continue
        elif node not in products.get(source, []):
            nodes.append(node)
        elif node == products[source][0]:
            low, high = ranges[source]
            weights = [constants[product.input[1]] for product in products[source]]
            smoothing = np.sqrt(np.maximum(np.maximum(-low, high), 1e-3) / np.abs(np.hstack(weights)).max(1))
            bottom, top = min((low / smoothing).min(), 0), (high / smoothing).max()
            scale = np.array((top - bottom) / 255, np.float32)
            zero = np.array(np.round(-bottom / scale), np.uint8)
            rounded = emit("QuantizeLinear", [emit("Mul", [source, 1 / smoothing]), scale, zero])
            for product, weight in zip(products[source], weights, strict=True):
                matrix, scales = _rounded(weight * smoothing[:, None], axis=0, levels=_WEIGHT_LEVELS)
                bias, output = biased.get(product.output[0], ("", product.output[0]))
                inputs: list[Input] = [rounded, matrix, scale, scales[0], zero, "", bias]
                emit("MatMulIntegerToFloat", inputs, output, domain="com.microsoft")

    used = {name for node in nodes for name in node.input}
    kept = [numpy_helper.from_array(array, name) for name, array in constants.items() if name in used]
    rewritten = helper.make_graph(
        nodes, graph.name, graph.input, graph.output, kept, value_info=graph.value_info
    )
    opsets = {opset.domain: opset for opset in [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]}
    return helper.make_model(rewritten, opset_imports=list(opsets.values()), ir_version=model.ir_version)


def _biased(
    graph: onnx.GraphProto, products: set[str], constants: Container[str]
) -> dict[str, tuple[str, str]]:
    """For each product that a bias follows, the names of the bias and the sum. One kernel does both."""
    sums = [(*node.input, node.output[0]) for node in graph.node if node.op_type == "Add"]
    return {
        product: (bias, total) for bias, product, total in sums if product in products and bias in constants
    }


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
    extremes: dict[str, list[Floats]] = defaultdict(list)
    for tokens in samples:
        for name, values in zip(names, session.run(names, {"tokens": tokens}), strict=True):
            channels = values.reshape(-1, values.shape[-1])
            extremes[name] += [channels.min(0), channels.max(0)]
    return {name: (np.min(seen, 0), np.max(seen, 0)) for name, seen in extremes.items()}
