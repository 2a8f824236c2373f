"""Turns NumPy arrays and `.npy` files into an object's contents."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from layoutviz.engine.arrays import Array
from layoutviz.engine.kernel import ArrayLayout, ObjectSetup
from layoutviz.engine.tracing.contents import MAX_MODELLED_BYTES
from layoutviz.errors import InputError
from layoutviz.files import describe_os_error
from layoutviz.readers.program import DeclaredArray
from layoutviz.units import format_size


def _load(name: str, source: str | Path | Array) -> Array:
    where = name if isinstance(source, np.ndarray) else str(source)
    try:
        array = source if isinstance(source, np.ndarray) else np.load(source, mmap_mode="r", allow_pickle=False)
    except OSError as error:
        raise describe_os_error(error, where) from None
    except (ValueError, EOFError, SyntaxError):
        array = None
    if not isinstance(array, np.ndarray) or array.dtype.hasobject:
        raise InputError("this is not a .npy file of numbers, as numpy.save writes", where)
    if array.nbytes > MAX_MODELLED_BYTES:
        raise InputError(f"the data is larger than the limit of {format_size(MAX_MODELLED_BYTES)}", where)
    return array


def _bytes_of(array: Array, big_endian: bool) -> Array:
    in_order = np.ascontiguousarray(array, array.dtype.newbyteorder(">" if big_endian else "<"))
    return in_order.reshape(-1).view(np.uint8)


def with_data(
    setup: ObjectSetup, name: str, source: str | Path | Array, declared: DeclaredArray | None, big_endian: bool
) -> ObjectSetup:
    """For a spec the values count, and take the declared type and order. For code the bytes count."""
    array = _load(name, source)
    if declared and setup.layout:
        if array.size != np.prod(setup.layout.extents):
            raise InputError(f"{name} has the shape {list(setup.layout.shape)}, but its data has {list(array.shape)}")
        values = array.astype(declared.dtype or array.dtype)
        if values.dtype.kind in "iu" and (values != array).any():
            raise InputError(f"the data for {name} has values that its type, {declared.dtype}, cannot hold")
        return replace(setup, data=_bytes_of(values.T if declared.column_major else values, big_endian))
    if declared and not isinstance(source, np.ndarray):
        raise InputError(f"{name} has strides, so its data must come as a NumPy array with the same ones")
    column_major = array.ndim > 1 and array.strides[0] < array.strides[-1]
    rows = array.T if column_major else array
    pitches = rows.strides
    nested = all(inner > 0 and outer % inner == 0 for outer, inner in pairwise(pitches))
    pads = [
        outer // inner - extent
        for outer, inner, extent in zip(pitches, pitches[1:], rows.shape[1:], strict=False)
        if nested
    ]
    if rows.flags.c_contiguous:
        pads = []
    elif not nested or pitches[-1] != array.itemsize or min(pads, default=0) < 0:
        return replace(setup, data=_scattered(name, array, big_endian))
    layout = (
        ArrayLayout(array.itemsize, rows.shape, (0, *pads) if pads else (), column_major) if array.ndim > 1 else None
    )
    return replace(setup, data=_bytes_of(rows, big_endian), layout=layout)


def _scattered(name: str, array: Array, big_endian: bool) -> Array:
    """The memory under a view with any strides, from its lowest byte, with zeros between its elements."""
    reaches = [(extent - 1) * stride for extent, stride in zip(array.shape, array.strides, strict=True)]
    if (span := array.itemsize + sum(map(abs, reaches))) > MAX_MODELLED_BYTES:
        raise InputError(f"{name} spans more than the limit of {format_size(MAX_MODELLED_BYTES)}")
    memory, first = np.zeros(span, np.uint8), -sum(reach for reach in reaches if reach < 0)
    np.ndarray(array.shape, array.dtype.newbyteorder(">" if big_endian else "<"), memory, first, array.strides)[...] = (
        array
    )
    return memory
