"""All the passes, in random orders, on generated C programs. `make fuzz` runs many more."""

import sys
from dataclasses import dataclass

import pytest

from layoutviz.plugin import Context, Pass
from support.depth import some
from support.random_c import building
from support.random_c.pipelines import ORDERS, Subject, order_of
from support.studies import needs_clang

pytestmark = [needs_clang, pytest.mark.skipif(sys.platform != "linux", reason="the guarded heap needs GNU ld's --wrap")]


@pytest.fixture(scope="module")
def heap_object(tmp_path_factory):
    return building.compile_c(building.GUARDED_HEAP, tmp_path_factory.mktemp("heap") / "heap.o")


@pytest.mark.parametrize("seed", some([4, 11, 19, 24, *range(30, 38)]))
def test_the_program_prints_the_same_after_all_passes(seed, tmp_path, heap_object):
    result = Subject(seed, tmp_path, heap_object).run(seed * ORDERS, order_of(seed * ORDERS))
    assert result.failure is None, result.detail
    assert result.changed_by


@dataclass(frozen=True)
class NothingWraps(Pass):
    """Wrongly promises that no addition wraps, which only LLVM's optimiser makes use of."""

    def apply(self, context: Context) -> None:
        for function in context.module.functions.values():
            for instruction in function.instructions():
                if instruction.opcode == "add":
                    instruction.flags = ("nuw", "nsw")


def test_a_wrong_flag_shows_after_optimisation(tmp_path, heap_object):
    result = Subject(3, tmp_path, heap_object, plugins=[NothingWraps]).run(0, ["nothing-wraps"])
    assert result.failure == "miscompile"
    assert result.detail.startswith("after -O2")
