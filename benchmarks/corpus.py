"""The corpus beside the project, and LLVM's `opt` as the peer on it."""

import shutil
from pathlib import Path

from layoutviz.study.settings import Settings

CASES = Path(__file__).parents[2] / "shared" / "corpus" / "cases.json"
OPT = shutil.which("opt-22") or shutil.which("opt")


def settings_for(case, root):
    grid, block = ((*case[key], 1, 1)[:3] if key in case else None for key in ("grid", "block"))
    place = {name: int(address, 0) for name, address in case["place"].items()}
    data = {name: root / file for name, file in case["data"].items()}
    return Settings(
        str(root / case["file"]), case["function"], case["args"], place, data, case["target"], grid=grid, block=block
    )
