"""Cuts a part out of a LiteRT model, so that it runs alone."""

import struct
from collections.abc import Sequence
from typing import Any

from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

_INPUTS, _OUTPUTS, _OPERATORS = 6, 8, 10  # where a subgraph's table points to these vectors


class Model:
    """A model file's first graph.

    A part is the same file with shorter lists of operators and outputs written over the old ones. Unpacking and
    packing the model with the schema's object API would take longer than all the rest of start-up.
    """

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._graph: Any = schema.Model.GetRootAs(content).Subgraphs(0)
        self._tensors = {self._graph.Tensors(i).Name().decode(): i for i in range(self._graph.TensorsLength())}
        self._operators = [self._graph.Operators(i) for i in range(self._graph.OperatorsLength())]
        self._results = [operator.Outputs(0) for operator in self._operators]

    def custom_options(self) -> list[dict[str, Any]]:
        """The options of each custom operator that has any, in the graph's order."""
        custom = (operator for operator in self._operators if not operator.CustomOptionsIsNone())
        return [flexbuffers.Loads(operator.CustomOptionsAsNumpy().tobytes()) for operator in custom]

    def cut(self, source: str, results: Sequence[str]) -> bytes:
        """The model that computes just the tensors `results` from the tensor `source`."""
        start, ends = self._tensors[source], [self._tensors[name] for name in results]
        needed, kept = set(ends), []
        for operator, result in zip(reversed(self._operators), reversed(self._results), strict=True):
            if result in needed and result != start:
                kept.append(operator._tab.Pos)
                needed.update(operator.InputsAsNumpy().tolist())

        part, table = bytearray(self._content), self._graph._tab
        first = table.Vector(table.Offset(_OPERATORS))
        offsets = [position - (first + 4 * index) for index, position in enumerate(reversed(kept))]
        for field, values in ((_INPUTS, [start]), (_OUTPUTS, ends), (_OPERATORS, offsets)):
            assert len(values) <= table.VectorLen(table.Offset(field))
            struct.pack_into(f"<{len(values) + 1}I", part, table.Vector(table.Offset(field)) - 4, len(values), *values)
        return bytes(part)
