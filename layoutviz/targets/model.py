"""What layoutviz knows of a machine: its caches and vector rules, and a GPU's warps and banks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from layoutviz.errors import UsageError
from layoutviz.targets.figures import SourcedFigure
from layoutviz.targets.instruction_set import InstructionSet, Space, instruction_set_of
from layoutviz.targets.plugin_code import KnownSets, PluginCode
from layoutviz.targets.speeds import Speeds
from layoutviz.targets.words import OPENCL_WORDS, GpuWords
from layoutviz.units import counted, exact_size, format_size, listed, parse_size

# The replacement policies that are built in, and how each chooses its victim. Any other name is a plugin's.
POLICIES = {
    "lru": "least recently used",
    "fifo": "first in",
    "plru": "where the tree's bits point",
    "random": "drawn at random",
}
MODULO = "modulo"  # the set index that is built in: a line's number modulo the number of sets
Indexing = Literal["virtual", "physical", "hashed"]

MAX_LINES = 1 << 24
MAX_LINE_BYTES = 1 << 30
MAX_LEVELS = 8
MAX_PLUGIN_WAYS = 1024  # a plugin's policy is searched way by way, in Python
ALL_CORES = 0  # in place of the number of cores that share a level
HAND_MADE = "hand-made"  # the name of a target whose caches the user gave
# Weights for ranking, in cycles, where a target states none.
_TYPICAL_LATENCIES = (4, 14, 50)


@dataclass(frozen=True)
class Phases:
    """How a warp's accesses of up to `bits` take turns at the banks."""

    bits: int
    of_lane: tuple[int, ...]  # each lane's phase, from 0
    direction: Literal["load", "store", "both"] = "both"
    pairs_join: bool = False  # two phases become one if each lane n reads what lane n^1 does, or each what n^2 does


@dataclass(frozen=True)
class Banks:
    """The banks of a GPU's local (shared) memory."""

    count: int
    word: int  # bytes
    phases: tuple[Phases, ...]  # the narrowest first
    stores_broadcast: bool = True  # lanes that store to one word share a pass, as lanes that load one always do
    size: int | None = None  # of the local memory that one work-group can have
    updates_combine: bool = False  # atomic counts, and updates of an integer at a fixed address, share passes too
    static_size: int | None = None  # the part of `size` that the code may declare, if the rest comes with the launch

    def phases_for(self, size: int, is_store: bool) -> Phases:
        """Returns the narrowest phases that take an access of `size` bytes, or failing that the widest."""
        direction = "store" if is_store else "load"
        fitting = [phases for phases in self.phases if phases.direction in (direction, "both")]
        return next((phases for phases in fitting if 8 * size <= phases.bits), fitting[-1])


@dataclass(frozen=True)
class Gpu:
    """What a GPU has besides caches: warps, sectors and the banks of its local memory."""

    lanes: int  # in a warp
    sector: int  # bytes: the unit in which global memory is asked for
    banks: Banks
    miss_costs: tuple[int, ...]  # for each cache level; they only rank the findings about misses
    spaces: tuple[Space, ...]  # the address spaces that it has
    address_bits: int = 64  # of its widest pointers
    # For each address space in which a store can truncate only to certain types: the space, and those types.
    truncating_stores: tuple[tuple[str, tuple[str, ...]], ...] = ()
    has_constant_cache: bool = False  # it serves one address at a time; without it, constant memory is global memory


@dataclass(frozen=True)
class CacheLevel:
    """One cache, or a TLB, whose lines are pages. `size` and `line` are in bytes, and `latency` is in cycles.

    Each thread has a core, and each group of so many `cores` has a copy of the level.
    """

    name: str  # L1, L2 and so on, or TLB
    size: int
    ways: int
    line: int
    policy: str = "lru"  # one of `POLICIES`, or a plugin's name
    latency: int | None = None
    replacement: str = ""  # the chip's real policy, where that is not `policy`
    inclusion: str = ""  # how the chip's level departs from "filled by the misses of the level above"
    indexing: Indexing = "virtual"  # what picks a set on the chip; it changes no count
    cores: int = 1  # that share one copy of it; ALL_CORES, which is 0, for all
    threads: int = field(default=1, compare=False, repr=False)  # of the run at hand; see `Target.running`
    set_index: str = MODULO  # "modulo", or a plugin's name
    stated_at: tuple[str, int | None] | None = field(default=None, compare=False, repr=False)  # its file and line
    policy_code: PluginCode | None = field(default=None, compare=False, repr=False)
    set_index_code: PluginCode | KnownSets | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if min(self.size, self.ways, self.line) < 1:
            raise ValueError("size, ways and line must be positive")
        if self.size % (self.ways * self.line):
            raise ValueError(f"{self.size} B is not a whole number of sets of {self.ways} ways × {self.line} B")
        if self.lines > MAX_LINES or self.line > MAX_LINE_BYTES:
            raise ValueError(f"a level can have at most {MAX_LINES:,} lines of at most {format_size(MAX_LINE_BYTES)}")
        if self.policy == "plru" and self.ways > 64:
            raise ValueError("plru works with at most 64 ways")
        if self.has_plugin_policy and self.ways > MAX_PLUGIN_WAYS:
            raise ValueError(f"only lru, fifo and random work with more than {MAX_PLUGIN_WAYS:,} ways")

    @property
    def has_plugin_policy(self) -> bool:
        """Whether a plugin chooses its victims."""
        return self.policy not in POLICIES

    @property
    def is_modular(self) -> bool:
        """Whether a line's set is its number modulo `sets`. Only then does a stride tell which sets a walk uses."""
        return self.set_index == MODULO

    @property
    def has_plugins(self) -> bool:
        """Whether its policy or its set index is a plugin's."""
        return self.has_plugin_policy or not self.is_modular

    @property
    def is_tlb(self) -> bool:
        """Whether it is the TLB, whose lines are pages."""
        return self.name == "TLB"

    @property
    def lines(self) -> int:
        """How many lines one copy of it holds."""
        return self.size // self.line

    @property
    def sets(self) -> int:
        """How many sets it has. `set_of` gives a line's."""
        return self.lines // self.ways

    @property
    def copies(self) -> int:
        """How many copies of the level the run's threads use."""
        return self.copy_of(self.threads - 1) + 1

    def copy_of(self, thread: int) -> int:
        """Returns the number of the copy that a thread uses."""
        return 0 if self.cores == ALL_CORES else thread // self.cores

    @property
    def users(self) -> str:
        """Who uses one copy, in words."""
        if self.cores == 1:
            return "one for each core"
        return "shared by all cores" if self.cores == ALL_CORES else f"shared by {self.cores:,} cores"

    @property
    def short(self) -> str:
        """The geometry as `--cache` takes it, with the size rounded: `32K:8:64`."""
        return f"{format_size(self.size).replace(' ', '').removesuffix('iB')}:{self.ways}:{self.line}"

    @property
    def description(self) -> str:
        """The level exactly as `--cache` takes it, such as `32K:8:64` or `32K:8:64:srrip:xor`."""
        return cache_description(exact_size(self.size), self.ways, str(self.line), self.policy, self.set_index)

    def __str__(self) -> str:
        shape = f"{counted(self.sets, 'set')} × {counted(self.ways, 'way')} × {format_size(self.line)}"
        parts = [format_size(self.size), shape]
        if self.policy != "lru":
            parts.append(self.policy)
        if not self.is_modular:
            parts.append(f"sets by {self.set_index}")
        return ", ".join(parts)


@dataclass(frozen=True)
class VectorRules:
    """Which vector accesses one address space allows."""

    load_bits: int  # the widest; 0 for none
    store_bits: int
    alignment: int | None  # bytes that suffice for any width; None: a vector must be aligned to its whole size


@dataclass(frozen=True)
class Target:
    """A machine. `caches` lists its levels from L1 down."""

    name: str
    title: str
    caches: tuple[CacheLevel, ...]
    triple: str = "x86_64-unknown-linux-gnu"
    vector_bits: int = 128  # 0: no vector unit
    misaligned_vectors: bool = True
    page: int = 4096
    tlb: CacheLevel | None = None  # its lines are pages
    memory_latency: int = 250  # a typical one, in cycles
    notes: tuple[str, ...] = ()
    figures: tuple[SourcedFigure, ...] = ()
    aliasing_penalty: int = 0  # cycles that a load waits for a recent store with the same low 12 address bits
    cpu: str = ""  # LLVM's names for the chip and its features, for assembly
    features: str = ""
    gpu: Gpu | None = None
    stated_instruction_set: InstructionSet | None = None
    stated_vectors: tuple[tuple[Space, VectorRules], ...] = ()
    speeds: Speeds = field(default_factory=Speeds)  # for the model of time
    words: GpuWords = OPENCL_WORDS  # those of the code that is viewed on it
    based_on: str = ""  # of one with hand-made caches: the name of the target that has its other figures

    @property
    def instruction_set(self) -> InstructionSet:
        """Its registers, addressing modes and costs."""
        return self.stated_instruction_set or instruction_set_of(self.triple)

    def vectors(self, space: Space) -> VectorRules:
        """Returns the rules for vector accesses in one address space."""
        everywhere = VectorRules(self.vector_bits, self.vector_bits, 1 if self.misaligned_vectors else None)
        return dict(self.stated_vectors).get(space, everywhere)

    @property
    def levels_and_tlb(self) -> list[CacheLevel]:
        """The caches, and then the TLB if it has one."""
        return [*self.caches, *filter(None, [self.tlb])]

    def with_caches(self, descriptions: Sequence[str]) -> Target:
        """Returns a hand-made target with the levels that `--cache` texts describe. With no texts, it returns this.

        No real chip has those caches, so it has neither this one's name nor its sources.
        """
        if not descriptions:
            return self
        caches, base = parse_caches(descriptions), self.based_on or self.name
        figures = [SourcedFigure(level.name, str(level), HAND_MADE, False) for level in caches]
        for figure in self.figures:
            if not figure.key.startswith("L"):
                figures.append(replace(figure, source=f"borrowed from {base}"))
        return replace(
            self,
            name=HAND_MADE,
            title="a hand-made target",
            based_on=base,
            caches=caches,
            figures=tuple(figures),
            notes=(note_on_hand_made_caches(base),),
        )

    def with_tlb_for(self, page: int) -> Target:
        """Returns this target with each entry of its TLB mapping a page of that size."""
        return replace(self, tlb=replace(self.tlb, size=self.tlb.lines * page, line=page)) if self.tlb else self

    def running(self, threads: int) -> Target:
        """Returns this target with so many threads on it, each with a core."""
        if threads == self.caches[0].threads:
            return self
        caches = tuple(replace(level, threads=threads) for level in self.caches)
        return replace(self, caches=caches, tlb=self.tlb and replace(self.tlb, threads=threads))

    def miss_penalties(self) -> list[int]:
        """Returns the cycles that a miss at each level adds."""
        if self.gpu:  # the last cost is that of going to memory
            costs = self.gpu.miss_costs
            return [*(costs[min(depth, len(costs) - 1)] for depth in range(len(self.caches) - 1)), costs[-1]]
        latencies = [
            level.latency or _TYPICAL_LATENCIES[min(depth, 2)] * max(depth - 1, 1)
            for depth, level in enumerate(self.caches)
        ]
        return [max(below - latency, 1) for latency, below in pairwise([*latencies, self.memory_latency])]

    def why_conflicts_are_estimated(self, level: CacheLevel) -> str:
        """Returns a phrase if the chip picks a line's set from more than the simulation knows, and otherwise ""."""
        if not level.is_modular and level.indexing == "virtual":
            return f"conflict misses hold only for these very addresses, since {level.set_index} picks the sets"
        if not level.is_modular:
            return f"conflict misses are an estimate, since {level.set_index} gets physical addresses on the chip"
        if level.indexing == "hashed":
            return "conflict misses are an estimate, since the chip picks sets by a hash of the address"
        if level.indexing == "physical" and level.size // level.ways > self.page:
            return (
                "conflict misses are an estimate unless pages are huge, since the chip picks sets by physical address"
            )
        return ""

    def approximations(self, level: CacheLevel) -> list[str]:
        """Returns a phrase for each way in which the model of `level` differs from the chip, the weightiest first."""
        differences = []
        if why := self.why_conflicts_are_estimated(level):
            differences.append(why)
        keys = [figure.key for figure in self.figures if figure.unverified and figure.key.startswith(f"{level.name}.")]
        if geometry := [key for key in (key.partition(".")[2] for key in keys) if key in ("size", "ways", "entries")]:
            differences.append(f"its {listed(geometry)} {'is' if geometry == ['size'] else 'are'} unverified")
        if level.replacement:
            differences.append(
                f"lines are replaced by {level.policy.upper()}; the chip's policy is {level.replacement}"
            )
        if level.inclusion:
            differences.append(f"here it keeps each line that it misses, but on the chip it is {level.inclusion}")
        return differences


def cache_description(size: str, ways: int, line: str, policy: str, set_index: str) -> str:
    """Returns the text of one `--cache`, without the defaults at its end."""
    geometry = f"{size}:{ways}:{line}"
    if set_index != MODULO:
        return f"{geometry}:{policy}:{set_index}"
    return geometry if policy == "lru" else f"{geometry}:{policy}"


def parse_caches(descriptions: Sequence[str]) -> tuple[CacheLevel, ...]:
    """Returns the levels that `SIZE:WAYS:LINE[:POLICY[:INDEX]]` texts describe, L1 first. Raises `UsageError`.

    It loads no plugin, and so takes any name for one; `plugin.cache_levels.runnable_levels` checks those.
    """
    if isinstance(descriptions, str):
        descriptions = [descriptions]
    if not 0 < len(descriptions) <= MAX_LEVELS:
        raise UsageError(f"give between 1 and {MAX_LEVELS} cache levels")
    levels = [_parse_cache(text, f"L{depth}") for depth, text in enumerate(descriptions, 1)]
    return with_cores(levels, [None] * len(levels))


def note_on_hand_made_caches(base: str) -> str:
    return f"The caches are hand-made. The instruction set and all other figures are borrowed from {base}."


def with_cores(levels: Sequence[CacheLevel], stated: Sequence[int | None]) -> tuple[CacheLevel, ...]:
    """Returns the levels with the cores that share each. Raises `ValueError` if their groups do not nest.

    Where none are stated, L1 is a core's own, the last of several levels is shared by all, and any other is like the
    one above it.
    """
    shared: list[CacheLevel] = []
    for level, cores in zip(levels, stated, strict=True):
        above = shared[-1].cores if shared else 1
        if cores is None:
            cores = ALL_CORES if shared and len(shared) == len(levels) - 1 else above
        if cores != ALL_CORES and (above == ALL_CORES or cores % above):
            raise ValueError(f"{level.name}'s cores must be a multiple of those that share {shared[-1].name}")
        shared.append(replace(level, cores=cores))
    return tuple(shared)


def _parse_cache(text: str, name: str) -> CacheLevel:
    parts = [part.strip() for part in text.split(":")]
    try:
        if len(parts) not in (3, 4, 5) or not (parts[1].isdecimal() or parts[1].lower() == "full"):
            raise ValueError("write SIZE:WAYS:LINE[:POLICY[:INDEX]], such as 32K:8:64")
        policy = parts[3].lower() if len(parts) > 3 else "lru"
        set_index = parts[4].lower() if len(parts) > 4 else MODULO
        size, line = parse_size(parts[0]), parse_size(parts[2])
        ways = int(parts[1]) if parts[1].isdecimal() else size // max(line, 1)
        return CacheLevel(name, size, ways, line, policy, set_index=set_index)
    except ValueError as error:
        raise UsageError(f"cache '{text}': {error}") from None
