"""Finds an access's own text, such as `rows[i][j]` or `a(i,j)`, in its line of source.

Compilers for C, C++ and Rust give the column of an access: that of the expression's start, of a member's name, or of
the assignment's operator. Fortran's give only the statement, so there the array's name is looked for.
"""

from __future__ import annotations

import re

_LONGEST = 60  # characters; a longer text would crowd the tables
_NAME = re.compile(r"[^\W\d]\w*(::[^\W\d]\w*)*")
_MEMBER = re.compile(r"\s*(\.|->)\s*\w+")
_ASSIGNMENT = re.compile(r"([-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--")
_ENDS_WITH_NAME = re.compile(r"[\w:]*\w$")
_ENDS_WITH_DOT = re.compile(r"(?<!\.)(\.|->)\s*$")
_ENDS_WITH_STARS = re.compile(r"(?:^|[^\w\s)\]*]|\belse|(?<=\))\s)\s*(\*+)$")
_LITERAL_OR_CHARACTER = re.compile(r"""(["'])(\\.|.)*?\1|.""")
_ATOMIC_CALL = re.compile(r"(atomic|__atomic|__sync)_\w+(?=\s*\()")
_ATOMIC_METHOD = re.compile(r"(fetch_\w+|load|store|(compare_)?exchange\w*|test_and_set)\s*\(")
_CLOSERS = {"[": "]", "(": ")"}
_OPENERS = {"]": "[", ")": "("}


def expression_at(line: str, column: int, later_subscripts: int = 0) -> str:
    """Returns the text of the access at a column, which counts bytes from 1, or nothing if none is found there.

    `rows[i]` and `rows[i][j]` have one column. For the first, `later_subscripts` is 1.
    """
    at = len(line.encode(errors="replace")[: column - 1].decode(errors="ignore"))
    if column < 1 or at >= len(line):
        return ""
    if operator := _ASSIGNMENT.match(line, at):
        text = _ending_at(line, len(line[:at].rstrip()))
        if operator[0] in ("++", "--") and not text:
            text = _starting_at(line, operator.end(), whole=True)
    elif _ENDS_WITH_DOT.search(line[:at]) and (name := _NAME.match(line, at)):
        text = "" if line.startswith("(", name.end()) else _ending_at(line, name.end(), with_stars=False)
    else:
        text = _starting_at(line, at, whole=line[at] == "*", later_subscripts=later_subscripts)
    return " ".join(text.split()) if len(text) <= _LONGEST else ""


def argument_at(line: str, column: int, function: str, position: int) -> str:
    """Returns the text of one argument, counted from 0, of the call of `function` at a column, or nothing."""
    at = len(line.encode(errors="replace")[: column - 1].decode(errors="ignore"))
    call = re.compile(rf"(\w*::)?{re.escape(function)}\s*(?=\()").match(line, at)
    end = _past_brackets(line, call.end()) if call else None
    if not call or end is None:
        return ""
    arguments, depth = [""], 0
    for token in _LITERAL_OR_CHARACTER.finditer(line, call.end() + 1, end - 1):
        depth += {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}.get(token[0], 0)
        if token[0] == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += token[0]
    text = arguments[position].strip() if position < len(arguments) else ""
    return text if len(text) <= _LONGEST else ""


def atomic_operand_at(line: str, column: int) -> str:
    """Returns what a call such as `atomic_fetch_add(&count[i], 1)` at a column works on, or nothing."""
    call = _ATOMIC_CALL.match(line, len(line.encode(errors="replace")[: column - 1].decode(errors="ignore")))
    pointer = argument_at(line, column, call[0], 0) if call else ""
    if pointer.startswith("&") or not pointer:
        return pointer.removeprefix("&").strip()
    return f"*{pointer}" if _NAME.fullmatch(pointer) else f"*({pointer})"


def atomic_object_at(line: str, column: int) -> str:
    """Returns the `std::atomic` whose method or operator is called at a column, as in `count[i].fetch_add(1)`."""
    at = len(line.encode(errors="replace")[: column - 1].decode(errors="ignore"))
    if _ATOMIC_METHOD.match(line, at) and (dot := _ENDS_WITH_DOT.search(line[:at])):
        text = _ending_at(line, dot.start(), with_stars=False)
        return f"*{text}" if text and dot[1] == "->" else text
    return expression_at(line, column) if _ASSIGNMENT.match(line, at) else ""


def _starting_at(line: str, start: int, *, whole: bool, later_subscripts: int = 0) -> str:
    """Returns the expression that starts here: all of it, or else up to its last subscript but the later ones."""
    at = len(line) - len(line[start:].lstrip("* "))
    name = _NAME.match(line, at)
    end = name.end() if name else _past_brackets(line, at)
    if end is None or (line.startswith("(", end) and name):  # a call, or a macro
        return ""
    ends = [end] if name else []
    while True:
        if line.startswith("[", end):
            if (end := _past_brackets(line, end)) is None:
                return ""
            ends.append(end)
        elif (member := _MEMBER.match(line, end)) and not line.startswith("(", member.end()):
            end = member.end()
        else:
            break
    if whole:
        is_stepped = line.startswith(("++", "--"), end)
        is_cast = not name and re.match(r"\s*[\w(&]", line[end:])
        return "" if is_cast else line[start : end + 2 if is_stepped else end].strip()
    return line[start : ends[-1 - later_subscripts]] if later_subscripts < len(ends) else ""


def _ending_at(line: str, end: int, *, with_stars: bool = True) -> str:
    """Returns the expression that ends here, such as `grid->rows[i].x`, or `*out++`."""
    start = end - 2 if line.endswith(("++", "--"), 0, end) else end
    while True:
        while line.endswith(("]", ")"), 0, start):
            is_parenthesised = line[start - 1] == ")"
            if (opening := _before_brackets(line, start)) is None:
                return ""
            start = opening
            if is_parenthesised:
                break
        if name := _ENDS_WITH_NAME.search(line, 0, start):
            start = name.start()
        if not (dot := _ENDS_WITH_DOT.search(line, 0, start)):
            break
        start = dot.start()
    if with_stars and (stars := _ENDS_WITH_STARS.search(line, 0, start)):
        start = stars.start(1)
    text = line[start:end]
    return text if re.match(r"[\w*(]", text) and not re.match(r"(if|for|while|else|do)\b", text) else ""


def _past_brackets(line: str, start: int) -> int | None:
    """Returns the position after the bracket that closes the one at `start`, or None if the line has no such pair."""
    opener, depth = line[start : start + 1], 0
    if opener not in _CLOSERS:
        return None
    for at in range(start, len(line)):
        depth += {opener: 1, _CLOSERS[opener]: -1}.get(line[at], 0)
        if not depth:
            return at + 1
    return None


def _before_brackets(line: str, end: int) -> int | None:
    """Returns the position of the bracket that opens the one before `end`, or None if the line has none."""
    closer, depth = line[end - 1], 0
    for at in reversed(range(end)):
        depth += {closer: 1, _OPENERS[closer]: -1}.get(line[at], 0)
        if not depth:
            return at
    return None


def fortran_references(lines: list[str], number: int, array: str, *, is_store: bool) -> list[str]:
    """Returns the uses of an array in the statement at this line, as in `a(i,j)`: the assigned one, or the others."""
    statement = _fortran_statement(lines, number)
    assigned, others = [], []
    for name in re.finditer(rf"(?<![\w%]){re.escape(array)}\s*(?=\()", statement, re.IGNORECASE):
        if end := _past_brackets(statement, name.end()):
            text = "".join(statement[name.start() : end].split())
            if re.match(r"\s*=(?!=)", statement[end:]):
                assigned.append(text)
            else:
                others.append(text)
    return [text for text in dict.fromkeys(assigned if is_store else others) if len(text) <= _LONGEST]


def _fortran_statement(lines: list[str], number: int) -> str:
    """Returns a line without its comment, joined with those that continue it, in free form or in fixed form."""
    statement = ""
    for position, line in enumerate(lines[number - 1 :]):
        continues_in_fixed_form = re.match(r" {5}[^\s0]", line) and not statement.endswith("&")
        if position and continues_in_fixed_form:
            line = line[6:]
        elif position and not statement.endswith("&"):
            break
        statement = statement.removesuffix("&") + line.partition("!")[0].strip().removeprefix("&")
    return statement
