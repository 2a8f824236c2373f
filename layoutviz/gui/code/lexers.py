"""Pygments' lexer for each language that a pane shows. Importing this is slow, so it waits until code is in sight."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, ClassVar

from pygments.lexer import Lexer, bygroups, inherit
from pygments.token import Comment, Keyword, Name, Number, Operator, Other, String, Whitespace, _TokenType

Tokens = Iterator[tuple[int, _TokenType, str]]  # each with its position in the text

_BLOCK_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"  # Pygments' own pattern is slow on a long or open one
_VECTOR_TYPE = r"(?:u?(?:char|short|int|long|longlong)|half|float|double)(?:[12348]|16)\b"
_CUDA_WORDS = (
    r"__(?:global|device|host|shared|constant|managed|restrict|forceinline|noinline|launch_bounds|align)__\b",
    r"dim3\b",
    _VECTOR_TYPE,
)
_OPENCL_WORDS = (
    r"(?:__)?(?:kernel|global|local|constant|private|read_only|write_only|read_write)\b",
    r"(?:uchar|ushort|uint|ulong|half|image[123]d_t|sampler_t)\b",
    _VECTOR_TYPE,
)
_GPU_WORDS = {"cuda": _CUDA_WORDS, "hip": _CUDA_WORDS, "cl": _OPENCL_WORDS}


@cache
def lexer_for(language: str) -> Lexer:
    """Returns the lexer for a kind of input, as `kind_of` names it, or for `assembly`. The default is C++'s."""
    if language in ("fortran", "fixed-form fortran"):
        from pygments.lexers.fortran import FortranFixedLexer, FortranLexer

        return FortranLexer() if language == "fortran" else FortranFixedLexer()
    if language == "rust":
        from pygments.lexers.rust import RustLexer

        return RustLexer()
    if language == "ir":
        from pygments.lexers.asm import LlvmLexer

        return LlvmLexer()
    if language == "assembly":
        return _assembly_lexer()
    if language == "spec":
        return _spec_lexer()
    return _c_family_lexer(language)


def _c_family_lexer(language: str) -> Lexer:
    from pygments.lexers.c_cpp import CLexer, CppLexer

    base: Any = CLexer if language in ("c", "cl") else CppLexer

    class CFamilyLexer(base):  # type: ignore[misc]
        """C or C++, with the words that a GPU's dialect adds."""

        tokens: ClassVar[Any] = {
            "whitespace": [(_BLOCK_COMMENT, Comment.Multiline), inherit],
            "keywords": [(pattern, Keyword) for pattern in _GPU_WORDS.get(language, ())] + [inherit],
        }

    lexer: Lexer = CFamilyLexer()
    return lexer


def _spec_lexer() -> Lexer:
    from pygments.lexers.configs import TOMLLexer
    from pygments.lexers.python import PythonLexer

    def as_python(_: Lexer, code: re.Match[str], __: object = None) -> Tokens:
        for position, kind, text in PythonLexer().get_tokens_unprocessed(code.group()):
            # No line of the code is plain, since one cannot begin to read TOML there.
            yield code.start() + position, Other if text.isspace() else kind, text

    class SpecLexer(TOMLLexer):
        """TOML, in which the kernel's code is Python."""

        code = r"""(code)([ \t]*=[ \t]*)('{3}|"{3})([\s\S]*?)(\3|\Z)"""
        tokens: ClassVar[Any] = {"root": [(code, bygroups(Name, Operator, String, as_python, String)), inherit]}

    return SpecLexer()


def _assembly_lexer() -> Lexer:
    from pygments.lexers.asm import GasLexer

    class AssemblyLexer(GasLexer):
        """GNU's syntax, with what LLVM's back ends add to it. PTX ends an instruction with `;`, and has `@%p`."""

        tokens: ClassVar[Any] = {
            "root": [
                (r"@!?%\w+", Name.Variable),
                (r"([a-z][\w.]*)([ \t]+|$|(?=;))", bygroups(Keyword, Whitespace), "instruction-args"),
                inherit,
            ],
            "instruction-args": [
                (r"[.$]?L(?:__)?BB\w+", Name.Label),
                (r"[#$]?-?\d[\w.]*", Number),
                (r"(?<=\S);", Operator),
                (r"(?:# |//|; ).*", Comment.Single),
                inherit,
            ],
        }

    return AssemblyLexer()
