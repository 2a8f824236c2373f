"""What the front end promises about aliasing: `!tbaa` types, and `!alias.scope` with `!noalias`."""

from __future__ import annotations

import re
from typing import NamedTuple

from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module

_SCALAR_TYPE = re.compile(r'!\{!"[^"]*"(?:, (!\d+)(?:, i64 0)?)?\}')


class Promises(NamedTuple):
    tbaa: str = ""
    scopes: str = ""
    noalias: str = ""

    @classmethod
    def of(cls, access: Instruction) -> Promises:
        return cls(*(access.metadata.get(kind, "") for kind in ("tbaa", "alias.scope", "noalias")))


def promised_apart(module: Module, first: Promises, second: Promises) -> bool:
    one, other = _ancestry(module, first.tbaa), _ancestry(module, second.tbaa)
    if one and other and one[-1] == other[-1] and one[0] not in other and other[0] not in one:
        return True
    return _excluded(module, first.scopes, second.noalias) or _excluded(module, second.scopes, first.noalias)


def is_member_access(module: Module, access: Instruction) -> bool:
    """Whether its `!tbaa` tag says that it reads or writes a member of a struct."""
    types = _listed(module, access.metadata.get("tbaa", ""))
    return len(types) > 1 and types[0] != types[1]


def _listed(module: Module, node: str) -> list[str]:
    return re.findall(r"!\d+", re.sub(r'"[^"]*"', "", module.metadata.get(node, "")))


def _ancestry(module: Module, tag: str) -> list[str]:
    """The accessed scalar type, then its parents up to the root; empty for any other form."""
    chain = _listed(module, tag)[1:2]
    while chain and (found := _SCALAR_TYPE.fullmatch(module.metadata.get(chain[-1], ""))) and found[1] not in chain:
        if not found[1]:
            return chain
        chain.append(found[1])
    return []


def _excluded(module: Module, scopes: str, noalias: str) -> bool:
    """In some domain, `noalias` lists all of `scopes`."""
    by_domain: dict[str, set[str]] = {}
    for scope in _listed(module, scopes):
        for domain in _listed(module, scope)[-1:]:
            by_domain.setdefault(domain, set()).add(scope)
    return any(own <= set(_listed(module, noalias)) for own in by_domain.values())
