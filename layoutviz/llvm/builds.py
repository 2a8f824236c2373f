"""The ways in which LLVM compiles code that is to run on this machine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from layoutviz.ir.attributes import function_attributes
from layoutviz.ir.module import Function, Module
from layoutviz.llvm.binding import llvm
from layoutviz.llvm.retarget import architecture

# These IR passes of the back ends would redo or undo ours.
_SWITCHED_OFF = (
    "--disable-lsr",
    "--combiner-store-merging=false",
    "--disable-nvptx-load-store-vectorizer",
    "--amdgpu-load-store-vectorizer=false",
    "--amdgpu-scalar-ir-passes=false",
)


def isolate_back_ends() -> None:
    """Switches off the parts of the back ends that do our passes' work. It lasts as long as the process."""
    for option in _SWITCHED_OFF:
        llvm().set_option("layoutviz", option)


@dataclass(frozen=True)
class Build:
    """What a compiler's flags would say."""

    optimiser: int  # its level; with 0 the IR reaches the back end as it is
    back_end: int
    cpu: str = ""  # by default this machine's, with all its features
    features: str = ""
    vectorises_loops: bool = True
    vectorises_blocks: bool = True
    unrolls: bool = True
    is_isolated: bool = False  # see `isolate_back_ends`

    def prepare(self, module: Any) -> Any:
        """Optimises one of llvmlite's modules, and returns the machine for which to compile it."""
        if self.is_isolated:
            isolate_back_ends()
        host = llvm().get_host_cpu_name(), llvm().get_host_cpu_features().flatten()
        cpu, features = (self.cpu, self.features) if self.cpu else host
        target = llvm().Target.from_triple(module.triple)
        machine = target.create_target_machine(cpu, features, opt=self.back_end, jit=True)
        if self.optimiser:
            options = llvm().create_pipeline_tuning_options(speed_level=self.optimiser)
            options.loop_unrolling = options.loop_interleaving = self.unrolls
            options.loop_vectorization, options.slp_vectorization = self.vectorises_loops, self.vectorises_blocks
            builder = llvm().create_pass_builder(machine, options)
            builder.getModulePassManager().run(module, builder)
        return machine


# For checking results, where wider or longer code would only cost time to compile.
QUICK_BUILD = Build(optimiser=0, back_end=0)
QUICK_OPTIMISED_BUILD = Build(optimiser=2, back_end=0, vectorises_loops=False, vectorises_blocks=False, unrolls=False)


def stated_processor(module: Module, function: Function) -> tuple[str, str]:
    """Returns the CPU and the features that a function is compiled for, unless that is another architecture."""
    if architecture(module.triple or "") != architecture(llvm().get_process_triple()):
        return "", ""
    stated = function_attributes(module, function)
    return stated.get("target-cpu", ""), stated.get("target-features", "")


def missing_here(features: str) -> list[str]:
    """Returns those of the features, written as in `+avx2,-fma`, that this machine is known to lack."""
    host = llvm().get_host_cpu_features()
    return [word[1:] for word in features.split(",") if word.startswith("+") and not host.get(word[1:], True)]
