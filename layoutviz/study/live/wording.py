"""Rewords messages for the window, where a control does what a flag does on the command line.

Messages are written for the command line. Whole phrases are replaced, never a bare flag, because a message may quote
the user's code, and `a[--data]` is C. A test finds every message with a flag that no phrase here covers.
"""

from __future__ import annotations

import re

_DATA = "Edit > Data and limits"
_PHRASES = {
    "with --arg or --data": f"under Arguments, or in {_DATA}",
    "with --grid, --block or --arg": "under Launch or Arguments",
    "with --arg": "under Arguments",
    "set it with --grid": "set it under Launch",
    "set it with --block": "set it under Launch",
    "right only for --block": "right only for the block",
    "`advise --patch` changes": "the advice's patch changes",
    "which --arg can replace": "which you can replace under Arguments",
    "with --threads": "under Threads",
    "with --data": f"in {_DATA}",
    "with --place": "under Base addresses",
    "raise --loop-limit": f"raise the loop limit ({_DATA})",
    "--budget gives an estimate": "choose smaller sizes",
    "--time-limit allows more": "choose smaller sizes under Arguments",
    "--all-groups traces": "ticking “all groups” under Launch traces",
    "--function opens a kernel": "“Find a function…” opens a kernel, by its name,",
    "put them in place of these: --function": "type them under “Find a function…”, in place of those in",
    "choose a --function": "choose a function",
    "choose a GPU, as with --target nvidia-a100": "choose a GPU as the Target",
    "--isolated shows": "ticking “back end alone” shows",
    ", or give --cache": "",
    "scope=what-if shows": "Setting the pass's scope to what-if shows",
    "give its folder with -I, which may be": "add its folder under Compiler flags. It may be",
    "give its folder with -I": "add its folder under Compiler flags",
    "`layoutviz capture` takes": "File > Capture a run takes",
    "`layoutviz capture` makes": "File > Capture a run makes",
    # In the dialog that captures a run
    "--function chooses another": "the Function box offers the others for the next run",
    "its library with -l": "its library under Libraries",
    "the whole command that uses it after --": "the whole command that uses it under Arguments",
    "add the one to run as a further FILE": "add the one to run with “Add a file…”",
}
_PHRASES |= {phrase.replace("`", ""): wording for phrase, wording in _PHRASES.items()}  # the headline drops those marks
_LONGEST_FIRST = sorted(_PHRASES, key=len, reverse=True)
_ANY_PHRASE = re.compile(rf"(?:{'|'.join(map(re.escape, _LONGEST_FIRST))})(?![\w-])")


def for_window(message: str) -> str:
    """Returns the message with the window's controls in place of the command line's flags."""
    return _ANY_PHRASE.sub(lambda phrase: _PHRASES[phrase[0]], message)
