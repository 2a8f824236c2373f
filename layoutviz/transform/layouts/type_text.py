"""IR types as C and NumPy spell them."""

from __future__ import annotations

import keyword
import re

from layoutviz.ir import types as t

_SCALARS = {"half": ("_Float16", "float16"), "float": ("float", "float32"), "double": ("double", "float64")}
_SCALARS |= {f"i{bits}": (f"int{bits}_t", f"int{bits}") for bits in (8, 16, 32, 64)}
_SCALARS |= {
    "{ float, float }": ("float _Complex", "complex64"),
    "{ double, double }": ("double _Complex", "complex128"),
}


def identifier(name: str) -> str:
    plain = re.sub(r"\W+", "_", name.replace("+", "at_")).strip("_") or "unnamed"
    return "_" * plain[0].isdigit() + plain + "_" * keyword.iskeyword(plain)


def struct_name(type_: t.StructType) -> str:
    return re.sub(r"^(struct|class|union)\.", "", type_.name or "")


def brackets(extents: tuple[int | str, ...]) -> str:
    return "".join(f"[{extent}]" for extent in extents)


def in_c(type_: t.Type, size: int, name: str) -> str:
    """A declaration of `name`, which has `size` bytes, without the semicolon."""
    element, extents = t.array_extents(type_)
    if isinstance(element, t.VectorType):
        extents, element = (*extents, element.count), element.element
    if isinstance(element, t.PointerType):
        return f"void *{name}{brackets(extents)}"
    if isinstance(element, t.StructType) and element.name:
        tag = "union" if element.name.startswith("union.") else "struct"
        return f"{tag} {struct_name(element)} {name}{brackets(extents)}"
    if str(element) in _SCALARS:
        return f"{_SCALARS[str(element)][0]} {name}{brackets(extents)}"
    return f"char {name}[{size}]"


def in_numpy(type_: t.Type, size: int) -> str:
    element, extents = t.array_extents(type_)
    if isinstance(element, t.VectorType) and element.count.bit_count() == 1:
        extents, element = (*extents, element.count), element.element
    if str(element) not in _SCALARS:
        return f'"V{size}"'
    return f"(np.{_SCALARS[str(element)][1]}, {extents})" if extents else f"np.{_SCALARS[str(element)][1]}"
