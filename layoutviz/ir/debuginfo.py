"""Source locations and names, read from a module's debug metadata."""

from __future__ import annotations

import re
from pathlib import PurePath

from layoutviz.ir.instructions import Instruction, Location
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import unescape
from layoutviz.ir.values import Value

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]+)')
_VARIABLE_RECORD = re.compile(r"#dbg_(?:value|declare)\([^,]* \{0\}, (!\d+), !DIExpression\(\)")
_ATTACHMENT = re.compile(r"!dbg (!\d+)")


class DebugInfo:
    def __init__(self, module: Module) -> None:
        self._metadata = module.metadata
        self._nodes: dict[str | None, dict[str, str]] = {}
        self._files: dict[str | None, str] = {}

    def _node(self, key: str | None) -> dict[str, str]:
        if key not in self._nodes:
            self._nodes[key] = {
                name: unescape(value[1:-1]).decode(errors="replace") if value[0] == '"' else value
                for name, value in _FIELD.findall(self._metadata.get(key or "", ""))
            }
        return self._nodes[key]

    def _attached(self, text: str) -> dict[str, str]:
        found = _ATTACHMENT.search(text)
        return self._node(found[1] if found else None)

    def _file(self, scope: dict[str, str]) -> str:
        key = scope.get("file")
        if key not in self._files:
            file = self._node(key)
            self._files[key] = str(PurePath(file.get("directory", ""), file.get("filename", "")))
        return self._files[key]

    def location(self, instruction: Instruction, function: Function) -> Location | None:
        """The innermost place in the function's own file: inlined library code counts at its call."""
        node = self._node(instruction.metadata.get("dbg"))
        places = []
        while node and len(places) < 1000:
            if line := int(node.get("line", 0)):
                places.append(Location(self._file(self._node(node.get("scope"))), line, int(node.get("column", 0))))
            node = self._node(node.get("inlinedAt"))
        if not places:
            return None
        home = self._file(self._attached(function.suffix))
        return next((place for place in places if place.file == home), places[-1])

    def function_name(self, function: Function) -> str | None:
        return self._attached(function.suffix).get("name")

    def global_name(self, variable: GlobalVariable) -> str | None:
        return self._node(self._attached(variable.suffix).get("var")).get("name")

    def variable_names(self, function: Function) -> dict[Value, str]:
        """The source variable that each value first stands for, the function's own before inlined ones."""
        own = _ATTACHMENT.search(function.suffix)
        names: dict[Value, str] = {}
        parameters: dict[Value, str] = {}
        for instruction in function.instructions():
            for record in instruction.debug_records:
                found = _VARIABLE_RECORD.match(record.syntax)
                if found and (variable := self._node(found[1])).get("name"):
                    is_parameter = "arg" in variable and own is not None and variable.get("scope") == own[1]
                    (parameters if is_parameter else names).setdefault(record.operands[0], variable["name"])
        return names | parameters
