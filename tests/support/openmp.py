"""Whether OpenMP code can run here."""

import pytest

from layoutviz.errors import InputError
from layoutviz.llvm.thread_runtime import openmp_library
from layoutviz.readers.compiler import find_clang


def _has_runtime():
    try:
        return bool(openmp_library())
    except InputError:
        return False


needs_openmp = pytest.mark.skipif(not (find_clang() and _has_runtime()), reason="needs clang and OpenMP's runtime")
