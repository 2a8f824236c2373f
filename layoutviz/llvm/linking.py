"""Links modules into one, and optimises those whose own compilers cannot. Both happen in a child process."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from layoutviz.errors import InputError
from layoutviz.llvm.binding import BITCODE_MAGICS, in_child, llvm, parse_and_verify, upgraded
from layoutviz.llvm.cutting import cut_down

# The attribute of a `static` function that was made external so that the optimiser leaves it whole.
WAS_LOCAL = '"layoutviz-was-local"'


def link(irs: Sequence[bytes], roots: Sequence[str] | None = None) -> str:
    """Returns one module, as LLVM 22 prints it. With `roots`, it has only what those symbols reach.

    Of several definitions of one external symbol, the first counts. Local symbols get a suffix where their names clash,
    except for a function that `optimised` was told to keep: that always has its own symbol, and is local again.
    """
    return in_child(_link, list(irs), None if roots is None else list(roots))


def optimise(ir: bytes, level: str) -> str:
    """Returns the module after LLVM's usual passes for `-O<level>`. As in clang, level 1 leaves loops rolled."""
    return in_child(_optimise, ir, level)


def _parsed(ir: bytes, context: Any = None) -> Any:
    if not ir.startswith(BITCODE_MAGICS):
        ir = upgraded(ir.decode(errors="replace")).encode()
    try:
        return parse_and_verify(ir, context)
    except InputError as error:
        raise InputError(error.cause) from None  # its line is in no file of the user's


def _link(irs: list[bytes], roots: list[str] | None) -> str:
    context = llvm().create_context()
    modules = [_parsed(ir, context) for ir in irs]
    were_local = []
    for ir, module in zip(irs, modules, strict=True):
        if WAS_LOCAL.encode() in ir:
            were_local += _claim_names(module, modules)
    _weaken_later_definitions(modules)
    linked = modules[0]
    for module in modules[1:]:
        if module.triple.partition("-")[0] != linked.triple.partition("-")[0] and module.triple and linked.triple:
            raise InputError(f"code for {linked.triple} and code for {module.triple} cannot be linked")
        try:
            linked.link_in(module)
        except RuntimeError as error:
            raise InputError("the files cannot be linked: " + " ".join(str(error).split())[:300]) from None
    for name in were_local:
        linked.get_function(name).linkage = "internal"
    text = str(linked).replace(f" {WAS_LOCAL}", "")
    return str(_parsed((text if roots is None else cut_down(text, roots)).encode()))


def _symbols(module: Any) -> list[Any]:
    return [*module.functions, *module.global_variables]


def _claim_names(module: Any, modules: list[Any]) -> list[str]:
    """Returns the functions of `module` that were local, and renames what has their names in the other modules."""
    names = [
        function.name
        for function in module.functions
        if any(WAS_LOCAL.encode() in attributes for attributes in function.attributes)
    ]
    for other in modules:
        for symbol in _symbols(other):
            if other is not module and symbol.name in names:
                symbol.name += ".other"
    return names


def _weaken_later_definitions(modules: list[Any]) -> None:
    """Lets the first definition of each symbol win, as when each of a project's programs has its `main`."""
    defined = set()
    for module in modules:
        for symbol in _symbols(module):
            if not symbol.is_declaration and symbol.linkage == llvm().Linkage.external:
                if symbol.name in defined:
                    symbol.linkage = "weak_any"
                defined.add(symbol.name)


def _optimise(ir: bytes, level: str) -> str:
    module = _parsed(ir)
    llvm().initialize_all_targets()
    machine = llvm().Target.from_triple(module.triple).create_target_machine()
    speed = int(level) if level.isdigit() else 2
    tuning = llvm().create_pipeline_tuning_options(speed_level=speed)
    is_for_speed = level in ("2", "3")
    tuning.loop_unrolling = tuning.loop_interleaving = is_for_speed
    tuning.loop_vectorization = tuning.slp_vectorization = is_for_speed
    builder = llvm().create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    return str(module)
