"""Shows why a memory layout is slow, and what fixes it. docs/python.md describes this interface."""

from typing import TYPE_CHECKING, Any

from layoutviz.errors import LayoutvizError

if TYPE_CHECKING:
    from layoutviz.study.api import Study, load, simulate

__all__ = ["LayoutvizError", "Study", "load", "simulate"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """NumPy and the rest load on first use, which keeps `layoutviz --help` quick."""
    if name not in __all__:
        raise AttributeError(f"module 'layoutviz' has no attribute '{name}'")
    from layoutviz.study import api

    return getattr(api, name)
