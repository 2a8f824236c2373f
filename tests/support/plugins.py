"""Plugins as their authors write them, good and bad."""

STAGGER = '''
from dataclasses import dataclass
from layoutviz.plugin import Pass, option

@dataclass(frozen=True)
class Stagger(Pass):
    """Moves objects apart."""
    lines: int = option(1, "Between objects.", maximum=99)

    def apply(self, context):
        context.add_gap(next(iter(context.arrays)), self.lines * 64)
        context.applied("Staggered.")
'''

TARGET = """title = "Their chip"
triple = "x86_64-unknown-linux-gnu"

[[cache]]
size = "8K"
ways = 2
line = 64
"""

EXTENSIONS = '''
import numpy as np
from layoutviz.plugin import Accesses, Cause, Finder, Heatmap, InputError, Reader, Table, View

class Hex(Reader):
    """One address a line."""
    suffixes = (".hex",)

    def read(self, path):
        for number, line in enumerate(path.read_text().split(), 1):
            if not line.startswith("0x"):
                raise InputError("no address", line=number)
            yield Accesses([int(line, 16)], 4, False)

class Size(Reader):
    suffixes = (".size",)

    def read(self, path):
        return f"[arrays]\\nx = {{ type = 'f64', shape = [{path.read_text()}] }}"

class StoreMisses(Finder):
    def find(self, result):
        for site in result.sites.values():
            if site.is_store:
                yield Cause(f"{site.text} misses {site.misses['L1']} times.", 10**9, site)

class Pages(View):
    def show(self, result):
        counts = np.zeros((2, 64))
        for piece in result.trace():
            np.add.at(counts, (piece.is_store.astype(int), piece.address // 64 % 64), 1)
        return Heatmap("Lines of a page", counts, "is a store", "line", "accesses")

class Sizes(View):
    def show(self, result):
        return Table("Objects", ("name", "bytes"), [(name, np.int64(len(at))) for name, at in result.objects.items()])
'''

RULES = """from layoutviz.plugin import ReplacementPolicy, SetIndex

class Mru(ReplacementPolicy):
    "Evicts the latest line."
    def hit(self, way):
        self.latest = way
    fill = hit
    def victim(self):
        return self.latest

class Halved(SetIndex):
    def set_of(self, lines):
        return lines // 2 % self.sets
"""

_BAD = """import ctypes, os, re, signal, sys
from layoutviz.plugin import Pass
{loading}
class Bad(Pass):
    def apply(self, context):
        {running}
"""
_HANG = "was stopped after 1 s without an answer"
# What the plugin does as it loads and as it runs, what must be said, and the line that the traceback must show.
MISBEHAVIOURS = {
    "fails to import": ("import absent", "pass", "cannot be loaded: ModuleNotFoundError", 3),
    "has a syntax error": ("def (", "pass", "cannot be loaded: SyntaxError", 3),
    "hangs on import": ("while True: pass", "pass", _HANG, 3),
    "raises": ("", "{}['x']", "failed: KeyError: 'x'", 6),
    "calls exit": ("", "sys.exit(0)", "failed: SystemExit", 6),
    "emits invalid IR": ("", "context.function.blocks[0].instructions.pop()", "wrote invalid LLVM IR", None),
    "hangs in C": ("", "re.match('(a+)+b', 'a' * 99)", _HANG, 6),
    "crashes": ("", "ctypes.string_at(0)", "crashed its process", 6),
    "ends its process": ("", "os._exit(0)", "ended its process with status 0", None),
}


def misbehaving(kind, monkeypatch):
    """The source of `bad.py`, the words of its error, and a line of its traceback."""
    loading, running, said, line = MISBEHAVIOURS[kind]
    if said == _HANG:
        monkeypatch.setenv("LAYOUTVIZ_PLUGIN_SECONDS", "1")
    return _BAD.format(loading=loading, running=running), said, f'bad.py", line {line}' if line else ""


def in_folder(home, name, text):
    (home / "plugins").mkdir(exist_ok=True)
    (path := home / "plugins" / name).write_text(text)
    return path
