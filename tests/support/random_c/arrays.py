"""The arrays of a generated program, and how C declares, indexes and sizes each."""

from dataclasses import dataclass

FLOATS = ("float", "double")
STRUCT = "struct Item"
STRUCT_FIELDS = {
    "key": "unsigned",
    "weight": "double",
    "tag": "unsigned char",
    "x": "float",
    "y": "float",
    "count": "unsigned short",
    "total": "unsigned long",
}


@dataclass(frozen=True)
class Array:
    """Each array has at least `n` rows of `m` elements, whatever the arguments are."""

    name: str
    element: str
    storage: str  # static, global, extern, stack, heap or argument
    rows: str  # a number, or n
    pitch: str  # a number, m, or ld
    typed: bool  # A[i][j] as opposed to A[i * pitch + j]

    @property
    def is_fixed(self):
        return self.rows.isdigit() and self.pitch.isdigit()

    @property
    def is_local(self):
        return self.storage in ("stack", "heap")

    @property
    def count(self):
        return f"{self.rows} * {self.pitch}"

    @property
    def bytes(self):
        return f"{self.count} * sizeof({self.element})"

    @property
    def flat(self):
        """A pointer to the first element."""
        return f"(({self.element} *){self.name})" if self.typed else self.name

    def at(self, row, column):
        return f"{self.name}[{row}][{column}]" if self.typed else f"{self.name}[({row}) * {self.pitch} + ({column})]"

    def as_variable(self):
        extents = f"[{self.rows}][{self.pitch}]" if self.typed else f"[{self.count}]"
        return f"{self.element} {self.name}{extents}"

    def as_pointer(self, qualifier=""):
        if self.typed:
            return f"{self.element} (*{qualifier}{self.name})[{self.pitch}]"
        return f"{self.element} *{qualifier}{self.name}"

    def scalars(self, element):
        """The numbers in `element`, which is an expression for one of this array's, each with its type."""
        if self.element == STRUCT:
            return [(f"{element}.{field}", type_) for field, type_ in STRUCT_FIELDS.items()]
        return [(element, self.element)]
