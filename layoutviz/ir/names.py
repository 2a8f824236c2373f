"""LLVM's spelling of names and strings."""

import re

NAME = r'(?:[-\w$.]+|"[^"]*")'
_BARE = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+")
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")


def unescape(text: str) -> bytes:
    return _ESCAPE.sub(lambda found: b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)]), text.encode())


def escape(data: bytes) -> str:
    return "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in data)


def unquote(spelling: str) -> str:
    return unescape(spelling[1:-1]).decode(errors="surrogateescape") if spelling[0] == '"' else spelling


def quote(name: str) -> str:
    return name if _BARE.fullmatch(name) else f'"{escape(name.encode(errors="surrogateescape"))}"'
