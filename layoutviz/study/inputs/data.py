"""Turns NumPy arrays and `.npy` files into the contents of objects."""

from __future__ import annotations

import tokenize
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Literal

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, Kernel, ObjectSetup
from layoutviz.engine.numpy_helpers import Array
from layoutviz.engine.streams.chunk import stretch
from layoutviz.engine.trace.state.objects import MAX_MODELLED_BYTES
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import InputError, LayoutvizError
from layoutviz.files import describe_os_error
from layoutviz.ir.types import PTR
from layoutviz.readers.numpy_views import one_object_note, overlapping_groups, reach
from layoutviz.readers.program import DeclaredArray
from layoutviz.study.inputs.element_types import (
    ElementType,
    accessed_types,
    converted,
    declared_type,
    is_bytes,
    type_from_accesses,
)
from layoutviz.units import format_size

_CHECKED_ACCESSES = 1 << 20  # for reads between the elements of a view


@dataclass(frozen=True)
class _PlacedValues:
    """A view into an object: an array's values, and where they lie in the object."""

    name: str
    values: Array
    strides: tuple[int, ...]  # in bytes
    start: int = 0  # the offset of its lowest byte

    @property
    def end(self) -> int:
        low, high = reach(self.values.shape, self.strides, self.values.itemsize)
        return self.start + high - low

    def within(self, memory: Array, dtype: np.dtype[np.generic]) -> Array:
        """Returns the view's elements in `memory`, which holds the object's bytes, as an array of `dtype`."""
        low, _ = reach(self.values.shape, self.strides, self.values.itemsize)
        return np.ndarray(self.values.shape, dtype, memory, self.start - low, self.strides)


class GivenData:
    """The data of one study, by object name. Every later stage, and every native run, sees the bytes made here.

    `declared` are a spec's arrays, or None for code. `trace_without_data` shows which types the code uses for an object
    that has no declared type; it is called at most once.
    """

    def __init__(
        self,
        sources: Mapping[str, str | Path | Array],
        kernel: Kernel,
        declared: Mapping[str, DeclaredArray] | None,
        trace_without_data: Callable[[], Trace],
    ) -> None:
        self._arrays = {name: _load(name, source) for name, source in sources.items()}
        self._kernel, self._declared = kernel, declared
        self._trace_without_data = trace_without_data
        self._byte_order: Literal["<", ">"] = ">" if kernel.module.data_layout.big_endian else "<"
        self._views: dict[str, list[_PlacedValues]] = {}  # of code, by object
        self._untyped: set[str] = set()  # whose bytes were taken as they are, for want of a type

    def added_to(self, setups: Mapping[str, ObjectSetup]) -> dict[str, ObjectSetup]:
        """Returns the objects' setups with their data added."""
        result = dict(setups)
        if self._declared is not None:
            for name, views in self._spec_views(self._declared).items():
                result[name] = replace(result.get(name, ObjectSetup()), data=self._memory_under(views))
            return result
        self._views = self._code_views()
        for name, views in self._views.items():
            setup = result.get(name, ObjectSetup())
            if len(views) == 1:
                result[name] = self._with_one_view(setup, views[0])
                continue
            result[name] = replace(setup, data=self._memory_under(views))
            for view in views:
                result[view.name] = replace(result.get(view.name, ObjectSetup()), part_of=(name, view.start))
        return result

    @property
    def notes(self) -> list[str]:
        """Returns a note for each group of views that became one object. A spec's reader makes its own."""
        return [one_object_note([view.name for view in views]) for views in self._views.values() if len(views) > 1]

    def object_of(self, name: str) -> str:
        """Returns the object that holds an array: its own, unless it overlaps another."""
        if self._declared and name in self._declared:
            return self._declared[name].object
        return next((host for host, views in self._views.items() if any(view.name == name for view in views)), name)

    def _spec_views(self, declared: Mapping[str, DeclaredArray]) -> dict[str, list[_PlacedValues]]:
        """Returns the views by object. A spec says where each element lies, so only the data's values count."""
        views: dict[str, list[_PlacedValues]] = {}
        for name, array in self._arrays.items():
            if name in declared:
                stated = declared[name]
                view = _PlacedValues(name, _as_declared(name, array, stated), stated.strides, stated.offset)
                views.setdefault(stated.object, []).append(view)
        for name, stated in declared.items():
            if stated.object in views and name not in self._arrays:
                raise InputError(f"{name} shares its memory with {views[stated.object][0].name}, so it needs data too")
        return views

    def _code_views(self) -> dict[str, list[_PlacedValues]]:
        """Returns the views by object. Code gets a pointer to the data, so its strides count as well."""
        views = {name: [self._converted_view(name, array)] for name, array in self._arrays.items()}
        variables = set(self._kernel.global_names.values())  # two of those never overlap
        pointed_to = {name: array for name, array in self._arrays.items() if name not in variables}
        for starts in overlapping_groups(pointed_to):
            members = [views.pop(name)[0] for name in starts]
            views[members[0].name] = self._joined(members, starts)
        return views

    def _converted_view(self, name: str, array: Array) -> _PlacedValues:
        wanted = self._element_type(name, array)
        values = array if wanted is None else converted(array, wanted, name)
        if values.itemsize == array.itemsize:
            return _PlacedValues(name, values, array.strides)
        if any(stride % array.itemsize for stride in array.strides):
            return _PlacedValues(name, values, values.strides)
        return _PlacedValues(
            name, values, tuple(stride // array.itemsize * values.itemsize for stride in array.strides)
        )

    def _joined(self, members: list[_PlacedValues], starts: Mapping[str, int]) -> list[_PlacedValues]:
        """Places overlapping views in one object. Their distances grow or shrink with their elements."""
        sizes = {(self._arrays[view.name].itemsize, view.values.itemsize) for view in members}
        if all(old == new for old, new in sizes):
            return [replace(view, start=starts[view.name]) for view in members]
        old, new = next(iter(sizes))
        steps = [*starts.values(), *(stride for name in starts for stride in self._arrays[name].strides)]
        if len(sizes) > 1 or any(step % old for step in steps):
            types = " and ".join(
                f"{view.name} from {self._arrays[view.name].dtype} to {view.values.dtype}" for view in members
            )
            raise InputError(f"these views overlap in memory, so they cannot be converted: {types}")
        return [replace(view, start=starts[view.name] // old * new) for view in members]

    def _element_type(self, name: str, array: Array) -> ElementType | None:
        """Returns the type to convert the array to, or None if its bytes are to be taken as they are."""
        if is_bytes(array.dtype):
            return None
        declared = declared_type(self._kernel, name)
        # A `char *` may point to anything, and C leaves its sign open.
        is_char = declared is not None and declared.dtype.itemsize == 1 and declared.dtype.kind in "iu"
        if declared and not is_char:
            return declared
        if is_char and array.itemsize == 1:
            return None
        accessed = self._accessed_type(self._probe, name) if self._probe else None
        if accessed is None:
            self._untyped.add(name)
        return accessed

    def _accessed_type(self, trace: Trace, name: str) -> ElementType | None:
        pointer_bytes = self._kernel.module.data_layout.store_size(PTR)
        return type_from_accesses(accessed_types(trace)[name], self._arrays[name].dtype, pointer_bytes)

    @cached_property
    def _probe(self) -> Trace | None:
        try:
            return self._trace_without_data()
        except LayoutvizError:  # the code may need its real data; then `check` sees the types
            return None

    def _with_one_view(self, setup: ObjectSetup, view: _PlacedValues) -> ObjectSetup:
        """Returns the setup with the data. Whole rows, padded or not, also give the object its shape."""
        values = view.values
        column_major = values.ndim > 1 and view.strides[0] < view.strides[-1]
        rows, pitches = (values.T, view.strides[::-1]) if column_major else (values, view.strides)
        pads = _pads(rows.shape, pitches, values.itemsize)
        if pads is None:
            return replace(setup, data=self._memory_under([view]))
        layout = ArrayLayout(values.itemsize, rows.shape, pads, column_major) if values.ndim > 1 else None
        dense = _PlacedValues(view.name, rows, _dense_strides(rows.shape, values.itemsize))
        return replace(setup, data=self._memory_under([dense]), layout=layout)

    def _memory_under(self, views: list[_PlacedValues]) -> Array:
        """Returns an object's bytes, in the target's byte order, with zeros between the elements."""
        first = views[0].values
        if not first.size:
            return np.zeros(0, np.uint8)
        is_dense = len(views) == 1 and views[0].strides == _dense_strides(first.shape, first.itemsize)
        if is_dense and first.flags.c_contiguous and first.dtype == first.dtype.newbyteorder(self._byte_order):
            return first.reshape(-1).view(np.uint8)  # a large file need not be read yet
        size = max(view.end for view in views)
        if size > MAX_MODELLED_BYTES:
            raise InputError(f"{views[0].name} spans more than the limit of {format_size(MAX_MODELLED_BYTES)}")
        memory = np.zeros(size, np.uint8)
        placed = [view.within(memory, view.values.dtype.newbyteorder(self._byte_order)) for view in views]
        for view, elements in zip(views, placed, strict=True):
            elements[...] = view.values
        for view, elements in zip(views, placed, strict=True):
            if not is_dense and not _are_equal(elements, view.values):
                raise InputError(f"the data for {view.name} gives two values to elements that share their memory")
        return memory

    def check(self, trace: Trace) -> None:
        """Raises `InputError` if the run shows that the code misreads some data."""
        for name in sorted(self._untyped):
            array, wanted = self._arrays[name], self._accessed_type(trace, name)
            if wanted and len(self._views.get(name, ())) == 1:
                values = converted(array, wanted, name)
                if values is not array and values.tobytes() != array.astype(array.dtype.newbyteorder("=")).tobytes():
                    cause = f"the data for {name} is {array.dtype}, but the code takes it as {wanted.name}"
                    raise InputError(f"{cause}; convert it with .astype('{wanted.dtype}')")
        for name, views in self._views.items():
            if name in trace.kernel.hints.watched_objects and (view := _misread_view(trace, name, views)):
                raise InputError(
                    f"the data for {view.name} is a view with the strides {self._arrays[view.name].strides}, but the "
                    "code does not step through it that way; give a copy, as numpy.ascontiguousarray makes"
                )


def _load(name: str, source: str | Path | Array) -> Array:
    """Returns the array in a `.npy` file, or the one given, once it is known to hold numbers."""
    is_file = isinstance(source, str | Path)
    where = str(source) if is_file else name
    try:
        array = np.load(where, mmap_mode="r", allow_pickle=False) if is_file else np.asarray(source)
    except OSError as error:
        raise describe_os_error(error, where) from None
    except (ValueError, EOFError, SyntaxError, zipfile.BadZipFile, tokenize.TokenError):
        array = None
    if not isinstance(array, np.ndarray) or array.dtype.hasobject or not array.itemsize:
        what = "a .npy file of numbers, as numpy.save writes" if is_file else "an array of numbers"
        raise InputError(f"this is not {what}", where)
    if array.nbytes > MAX_MODELLED_BYTES:
        raise InputError(f"the data is larger than the limit of {format_size(MAX_MODELLED_BYTES)}", where)
    return np.atleast_1d(array)


def _as_declared(name: str, array: Array, declared: DeclaredArray) -> Array:
    """Returns the data with the shape and the type of a spec's array."""
    element = declared.element
    if array.dtype.kind == "c" and element.kind in "iuf" and not array.imag.any():
        array = array.real
    values = converted(array, ElementType(str(element), element), name)
    if values.nbytes != prod(declared.shape) * element.itemsize:
        stated, given = f"{list(declared.shape)} of {element}", f"{list(array.shape)} of {array.dtype}"
        raise InputError(f"{name} has the shape {stated}, but its data has {given}")
    if values.itemsize != element.itemsize:  # bytes, or the fields of a struct one by one
        values = np.ascontiguousarray(values).reshape(-1)
        return values.view(np.uint8).view(_packed(values.dtype, element.itemsize)).reshape(declared.shape)
    return values.reshape(declared.shape)


def _packed(number: np.dtype[np.generic], size: int) -> np.dtype[np.generic]:
    """Returns a type of `size` bytes that keeps the byte order of the numbers in it."""
    if size % number.itemsize:
        return np.dtype(f"V{size}")
    return np.dtype([("numbers", number, size // number.itemsize)])


def _dense_strides(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _pads(shape: tuple[int, ...], pitches: tuple[int, ...], itemsize: int) -> tuple[int, ...] | None:
    """Returns the unused elements at the end of each axis, or None if the strides are not those of padded rows."""
    dense = _dense_strides(shape, itemsize)
    if 0 in shape or all(extent == 1 or a == b for extent, a, b in zip(shape, pitches, dense, strict=True)):
        return ()
    if pitches[-1] != itemsize or any(inner <= 0 or outer % inner for outer, inner in pairwise(pitches)):
        return None
    pads = [outer // inner - extent for (outer, inner), extent in zip(pairwise(pitches), shape[1:], strict=True)]
    return (0, *pads) if min(pads) >= 0 else None


def _are_equal(first: Array, second: Array) -> bool:
    if first.dtype.names:
        return all(_are_equal(first[field], second[field]) for field in first.dtype.names)
    return np.array_equal(first, second, equal_nan=first.dtype.kind in "fcmM")


def _misread_view(trace: Trace, name: str, views: list[_PlacedValues]) -> _PlacedValues | None:
    """Returns a view that runs backwards, or else one between whose elements the code reads.

    A pointer carries no strides, so such code gets other values than the view shows.
    """
    for view in views:
        if any(stride < 0 and extent > 1 for stride, extent in zip(view.strides, view.values.shape, strict=True)):
            return view
    sparse = [view for view in views if view.values.size and view.end - view.start > view.values.nbytes]
    if not sparse:
        return None
    is_given = np.zeros(max(view.end for view in views), np.uint8)
    for view in views:
        view.within(is_given, np.dtype((np.uint8, (view.values.itemsize,))))[...] = 1
    start = next(placed.address for placed in trace.objects if placed.name == name)
    for chunk in stretch(trace.chunks(), 0, _CHECKED_ACCESSES):
        offsets = chunk.address[~chunk.is_store] - start
        if not is_given[offsets[(offsets >= 0) & (offsets < len(is_given))]].all():
            return sparse[0]
    return None
