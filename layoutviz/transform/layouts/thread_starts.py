"""Finds where a module hands values to functions that the library will run in other threads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from layoutviz.analysis.addresses import position_in_object
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.standard_library import is_standard
from layoutviz.analysis.threads import FIRST_CAPTURED, FORKED_FUNCTION, OWN_PARAMETERS, thread_call_of
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Argument, ConstantWord, GlobalRef, Value, symbols_in

_STATE_TABLE = "_ZTVNSt6thread11_State_impl"  # how the virtual table of a `std::thread`'s state begins its name
Operand = tuple[Instruction, int]


class ThreadStart(NamedTuple):
    """An instruction in `function` that hands some of its operands to `started`, as a call would."""

    function: Function
    instruction: Instruction
    started: Function
    arguments: dict[int, Argument]  # by the position of the operand that each gets


class ThreadStarts:
    """Lists `all` the starts of parallel regions, of POSIX's and C11's threads, and of libstdc++'s `std::thread`.

    A `std::thread` copies its function and the arguments into a state on the heap. The library then calls the state's
    virtual `_M_run`, which calls the function, and at last the state's destructor.
    """

    def __init__(self, module: Module, evolution: Callable[[Function], Evolution]) -> None:
        self._module, self._evolution = module, evolution
        self.all: list[ThreadStart] = []
        self.namings: set[Operand] = set()  # the operands that name a function only so that it is started
        self.state_tables: set[str] = set()  # the virtual tables that do so
        states: dict[str, list[tuple[Function, Instruction]]] = defaultdict(list)  # where each kind is handed over
        for function, instruction in self._instructions():
            call = thread_call_of(module, instruction)
            if call and call.action == "fork":
                passed = range(FIRST_CAPTURED, len(instruction.operands))
                self._add_call(function, instruction, FORKED_FUNCTION, passed, OWN_PARAMETERS)
            elif call and call.action == "create":
                _, naming, argument = call.arguments
                self._add_call(function, instruction, naming, range(argument, argument + 1), 0)
            elif call and call.action == "create_std_thread":
                for store in _stores_into(function, instruction.operands[call.arguments[1]]):
                    for table in self._tables_of(function, store.operands[0]):
                        states[table].append((function, store))
        for table, stores in states.items():
            self._add_states(table, list(dict.fromkeys(stores)))

    def _instructions(self) -> Iterator[tuple[Function, Instruction]]:
        for function in self._module.functions.values():
            yield from ((function, instruction) for instruction in function.instructions())

    def _definition(self, value: Value) -> Function | None:
        return self._module.definition(value.name) if isinstance(value, GlobalRef) else None

    def _add_call(self, function: Function, call: Instruction, naming: int, passed: range, skipped: int) -> None:
        if started := self._definition(call.operands[naming]):
            arguments = dict(zip(passed, started.arguments[skipped:], strict=False))
            self.all.append(ThreadStart(function, call, started, arguments))
            self.namings.add((call, naming))

    # std::thread

    def _tables_of(self, function: Function, state: Value) -> set[str]:
        named = (symbol.name for store in _stores_into(function, state) for symbol in symbols_in(store.operands[0]))
        return {name for name in named if name.startswith(_STATE_TABLE)}

    def _add_states(self, table: str, stores: list[tuple[Function, Instruction]]) -> None:
        """The store that puts a state into the `unique_ptr` for the library counts as a call of its virtual methods."""
        contents = self._module.globals[table].initialiser
        methods = list(filter(None, map(self._definition, symbols_in(contents) if contents else ())))
        known = {origin for _, store in stores for origin in origins(store.operands[0])}
        known.update(method.arguments[0] for method in methods)  # a destructor sets the table again
        for _, user in self._instructions():
            is_named = any(symbol.name == table for operand in user.operands for symbol in symbols_in(operand))
            if is_named and not (user.opcode == "store" and origins(user.pointer) <= known):
                return  # a state is made that was not seen to be handed over
        self.state_tables.add(table)
        for method in methods:
            self.all += (ThreadStart(function, store, method, {0: method.arguments[0]}) for function, store in stores)
            for call in method.instructions():
                if call.opcode in CALLS and call.callee is None:
                    self._add_call_through_state(method, call, stores)

    def _add_call_through_state(
        self, method: Function, call: Instruction, stores: list[tuple[Function, Instruction]]
    ) -> None:
        """Finds the functions behind a pointer that `_M_run` loads from the state."""
        load = call.operands[0]
        if not isinstance(load, Instruction) or load.opcode != "load" or origins(load.pointer) != {method.arguments[0]}:
            return
        position, namings = position_in_object(self._evolution(method), load.pointer), list[Operand]()
        for function, handing in stores:
            fills = _stores_into(function, handing.operands[0])
            setting = [
                each for each in fills if position_in_object(self._evolution(function), each.pointer) == position
            ]
            found = self._namings_behind(function, (setting[0], 0)) if len(setting) == 1 else None
            if not found:
                return
            namings += found
        self.namings.update(namings)
        for started in dict.fromkeys(self._definition(naming.operands[slot]) for naming, slot in namings):
            assert started
            self.all.append(ThreadStart(method, call, started, dict(enumerate(started.arguments, 1))))

    def _namings_behind(self, function: Function, operand: Operand) -> list[Operand] | None:
        """Follows a function's address back through the library's own calls, such as `emplace_back`."""
        value = operand[0].operands[operand[1]]
        if self._definition(value):
            return [operand]
        if not (isinstance(value, Argument) and is_standard(function.name)):
            return None
        namings, slot = [], function.arguments.index(value) + 1
        for caller, call in self._instructions():
            if call.callee == function.name:
                found = self._namings_behind(caller, (call, slot)) if caller is not function else None
                if found is None:
                    return None
                namings += found
        return namings


def _stores_into(function: Function, pointer: Value) -> list[Instruction]:
    """Returns the function's stores into the object behind a pointer, other than those of null."""
    stores = (instruction for instruction in function.instructions() if instruction.opcode == "store")
    objects = origins(pointer)
    return [
        store
        for store in stores
        if origins(store.pointer) == objects and not isinstance(store.operands[0], ConstantWord)
    ]
