"""What layoutviz knows of a machine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from layoutviz.errors import UsageError, unknown
from layoutviz.targets.figures import Figure
from layoutviz.targets.gpu import Gpu
from layoutviz.targets.instruction_set import InstructionSet, Space
from layoutviz.targets.instruction_set_format import instruction_set_of
from layoutviz.units import counted, format_size, parse_size

Policy = Literal["lru", "fifo", "plru", "random"]
Indexing = Literal["virtual", "physical", "hashed"]

MAX_LINES = 1 << 24
MAX_LINE_BYTES = 1 << 30
MAX_LEVELS = 8
# Weights for ranking, in cycles, where a target states none.
_TYPICAL_LATENCIES = (4, 14, 50)
TYPICAL_MEMORY_LATENCY = 250


@dataclass(frozen=True)
class CacheLevel:
    name: str
    size: int
    ways: int
    line: int
    policy: Policy = "lru"
    latency: int | None = None
    replacement: str = ""  # the chip's real policy, where that is not `policy`
    inclusion: str = ""  # how the chip's level departs from "filled by the misses of the level above"
    indexing: Indexing = "virtual"

    def __post_init__(self) -> None:
        if min(self.size, self.ways, self.line) < 1:
            raise ValueError("size, ways and line must be positive")
        if self.size % (self.ways * self.line):
            raise ValueError(f"{self.size} B is not a whole number of sets of {self.ways} ways × {self.line} B")
        if self.lines > MAX_LINES or self.line > MAX_LINE_BYTES:
            raise ValueError(f"a level can have at most {MAX_LINES:,} lines of at most {format_size(MAX_LINE_BYTES)}")
        if self.policy == "plru" and self.ways > 64:
            raise ValueError("plru works with at most 64 ways")

    @property
    def is_tlb(self) -> bool:
        return self.name == "TLB"

    @property
    def lines(self) -> int:
        return self.size // self.line

    @property
    def sets(self) -> int:
        return self.lines // self.ways

    @property
    def short(self) -> str:
        return f"{format_size(self.size).replace(' ', '').removesuffix('iB')}:{self.ways}:{self.line}"

    def __str__(self) -> str:
        shape = f"{counted(self.sets, 'set')} × {counted(self.ways, 'way')} × {format_size(self.line)}"
        return f"{format_size(self.size)}, {shape}" + ("" if self.policy == "lru" else f", {self.policy}")


@dataclass(frozen=True)
class VectorRules:
    """Which vector accesses one address space allows."""

    load_bits: int  # the widest; 0 for none
    store_bits: int
    alignment: int | None  # bytes that suffice for any width; None: a vector must be aligned to its whole size


@dataclass(frozen=True)
class Target:
    name: str
    title: str
    caches: tuple[CacheLevel, ...]
    triple: str = "x86_64-unknown-linux-gnu"
    vector_bits: int = 128  # 0: no vector unit
    misaligned_vectors: bool = True
    page: int = 4096
    tlb: CacheLevel | None = None  # its lines are pages
    memory_latency: int = TYPICAL_MEMORY_LATENCY
    notes: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    aliasing_penalty: int = 0  # cycles that a load waits for a recent store with the same low 12 address bits
    cpu: str = ""  # LLVM's names for the chip and its features, for assembly
    features: str = ""
    gpu: Gpu | None = None
    stated_instruction_set: InstructionSet | None = None
    stated_vectors: tuple[tuple[Space, VectorRules], ...] = ()

    @property
    def instruction_set(self) -> InstructionSet:
        return self.stated_instruction_set or instruction_set_of(self.triple)

    def vectors(self, space: Space) -> VectorRules:
        everywhere = VectorRules(self.vector_bits, self.vector_bits, 1 if self.misaligned_vectors else None)
        return dict(self.stated_vectors).get(space, everywhere)

    @property
    def levels_and_tlb(self) -> list[CacheLevel]:
        return [*self.caches, *filter(None, [self.tlb])]

    def with_caches(self, descriptions: Sequence[str]) -> Target:
        if not descriptions:
            return self
        figures = tuple(figure for figure in self.figures if figure.key[0] != "L")
        return replace(self, caches=parse_caches(descriptions), figures=figures, notes=())

    def miss_penalties(self) -> list[int]:
        """The cycles that a miss at each level adds."""
        if self.gpu:  # the last is that of going to memory
            costs = self.gpu.miss_costs
            return [*(costs[min(depth, len(costs) - 1)] for depth in range(len(self.caches) - 1)), costs[-1]]
        latencies = [
            level.latency or _TYPICAL_LATENCIES[min(depth, 2)] * max(depth - 1, 1)
            for depth, level in enumerate(self.caches)
        ]
        return [
            max(after - own, 1) for own, after in zip(latencies, [*latencies[1:], self.memory_latency], strict=True)
        ]

    def approximations(self, level: CacheLevel) -> list[str]:
        """How the model of `level` differs from the chip."""
        found = []
        if level.replacement:
            found.append(f"simulated as {level.policy.upper()}; the chip's policy is {level.replacement}")
        if level.indexing == "hashed":
            found.append("the chip hashes addresses to sets, so conflicts here are an estimate")
        elif level.indexing == "physical" and level.size // level.ways > self.page:
            found.append("sets follow physical addresses, so conflicts here are an estimate unless pages are huge")
        if level.inclusion:
            found.append(f"filled on misses here; on the chip it is {level.inclusion}")
        keys = [figure.key for figure in self.figures if figure.unverified and figure.key.startswith(f"{level.name}.")]
        if geometry := [key for key in (key.partition(".")[2] for key in keys) if key in ("size", "ways", "entries")]:
            found.append(f"unverified: {', '.join(geometry)}")
        return found


def parse_caches(descriptions: Sequence[str]) -> tuple[CacheLevel, ...]:
    """Levels from `SIZE:WAYS:LINE[:POLICY]` texts, L1 first."""
    if isinstance(descriptions, str):
        descriptions = [descriptions]
    if not 0 < len(descriptions) <= MAX_LEVELS:
        raise UsageError(f"give between 1 and {MAX_LEVELS} cache levels")
    return tuple(_parse_cache(text, f"L{depth}") for depth, text in enumerate(descriptions, 1))


def _parse_cache(text: str, name: str) -> CacheLevel:
    parts = [part.strip() for part in text.split(":")]
    try:
        if len(parts) not in (3, 4) or not (parts[1].isdecimal() or parts[1].lower() == "full"):
            raise ValueError("write SIZE:WAYS:LINE[:POLICY], such as 32K:8:64")
        policy = parts[3].lower() if len(parts) == 4 else "lru"
        if policy not in get_args(Policy):
            raise ValueError(unknown("policy", policy, get_args(Policy)))
        size, line = parse_size(parts[0]), parse_size(parts[2])
        ways = int(parts[1]) if parts[1].isdecimal() else size // max(line, 1)
        return CacheLevel(name, size, ways, line, cast(Policy, policy))
    except ValueError as error:
        raise UsageError(f"cache '{text}': {error}") from None
