import shutil
import sys

import pytest

from layoutviz.readers.compiler import find_clang


@pytest.fixture(autouse=True, scope="session")
def needs_linux_and_clang():
    if sys.platform != "linux" or "ziglang" in (find_clang() or ["ziglang"]) or not shutil.which("objcopy"):
        pytest.skip("capturing needs Linux, clang and binutils")
