"""What `layoutviz cc` leaves in an object file or a binary, so that `capture` can build the same program again.

Records lie in sections that are not loaded. The linker joins those of the objects that it really uses, and each record
begins with a mark, so they are found without knowing the file's format.
"""

from __future__ import annotations

import json
import mmap
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from layoutviz.errors import InputError
from layoutviz.files import describe_os_error
from layoutviz.readers.project.front_end import FrontEnd

_MARK = b"\0layoutviz build record 1\0"
_LENGTH_BYTES = 8


@dataclass(frozen=True)
class UnitRecord:
    """One source file of a build. It has the texts too, since builds in temporary folders leave none."""

    front: FrontEnd
    sources: dict[str, str]


@dataclass(frozen=True)
class LinkRecord:
    """How a binary was linked, apart from the objects that have records of their own."""

    words: list[str]  # libraries, other objects, and the flags that go with them
    is_library: bool


def encode_record(record: UnitRecord | LinkRecord) -> bytes:
    packed = zlib.compress(json.dumps(asdict(record)).encode(), 1)
    return _MARK + len(packed).to_bytes(_LENGTH_BYTES) + packed


def has_records(path: Path) -> bool:
    return next(_packed_records(path), None) is not None


def read_records(path: Path) -> Iterator[UnitRecord | LinkRecord]:
    for packed in _packed_records(path):
        try:
            fields = json.loads(zlib.decompress(packed))
            if "front" in fields:
                lists: dict[str, Any] = {
                    key: tuple(value) for key, value in fields["front"].items() if isinstance(value, list)
                }
                front = FrontEnd(**fields["front"] | lists)
                yield UnitRecord(front, fields["sources"])
            else:
                yield LinkRecord(**fields)
        except (zlib.error, ValueError, TypeError, KeyError):
            raise InputError("its record of the build is damaged; build it again", str(path)) from None


def _packed_records(path: Path) -> Iterator[bytes]:
    try:
        if not path.stat().st_size:
            return
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            end = 0
            while (mark := data.find(_MARK, end)) >= 0:
                start = mark + len(_MARK) + _LENGTH_BYTES
                end = min(start + int.from_bytes(data[start - _LENGTH_BYTES : start]), len(data))
                yield data[start:end]
    except OSError as error:
        raise describe_os_error(error, path) from None
