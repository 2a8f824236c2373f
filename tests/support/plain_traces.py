"""A plain reader of Lackey and Dinero traces: one line at a time, by regular expressions."""

import re

HEX = r"[ \t]+(?:0x)?([0-9a-f]{1,16})"
REST = r"(?:[ \t#].*)?"
DINERO = ("load", "store", "load", "copy back", "invalidate")
FORMATS = {  # the patterns of a record and of a skipped line, the base of the size, and the meanings of the labels
    "a Lackey": (
        rf"([lsm]){HEX}[ \t]*,[ \t]*(\d{{1,18}})(?:[ \t]*#.*)?",
        r"(?:i[ \t]+\w+[ \t]*,|sb[ \t]|==|--|\*\*).*",
        10,
        {"l": "load", "s": "store", "m": "update"},
    ),
    "a Dinero": (rf"([01345]){HEX}(){REST}", r"2[ \t].*", 16, dict(zip("01345", DINERO, strict=True))),
    "an extended Dinero": (
        rf"([rwmcv]){HEX}[ \t]+(?:0x)?([0-9a-f]{{1,15}}){REST}",
        r"i[ \t]+(?:0x)?[0-9a-f]+[ \t].*",
        16,
        dict(zip("rwmcv", DINERO, strict=True)),
    ),
}


def matches(pattern, line):
    return re.fullmatch(rf"[ \t]*(?:{pattern})[ \t]*", line, re.IGNORECASE | re.ASCII)


def format_of(lines):
    for line in lines:
        for name, (record, skipped, _, _) in reversed(FORMATS.items()):
            if matches(record, line) or matches(skipped, line):
                return name
    return None


def read_plainly(text):
    """Returns the accesses and the orders to the caches, in order; or the line and the cause of an error."""
    lines = text.split("\n")
    name = format_of(lines)
    record, skipped, base, meanings = FORMATS[name or "a Lackey"]
    for number, line in enumerate(lines, 1):
        if not matches(f"{record}|{skipped}|#.*|", line):
            return number, f"not a line of {name or 'a Lackey or Dinero'} trace: {line[:60]!r}"
    events = []
    for number, line in enumerate(lines, 1):
        if not (match := matches(record, line)):
            continue
        meaning, address, size = meanings[match[1].lower()], int(match[2], 16), int(match[3] or "4", base)
        if meaning in ("copy back", "invalidate"):
            events.append((meaning, address if size else None))
        elif size > 256 << 20:
            return number, f"an access of {size:,} bytes is past the limit of 256 MiB"
        elif size:
            address = address if match[3] else address // 4 * 4
            events += [(kind, address, size) for kind in (("load", "store") if meaning == "update" else (meaning,))]
    return events
