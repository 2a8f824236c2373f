"""The target for an input, where the user has chosen none."""

from __future__ import annotations

import re

from layoutviz.files import TomlFile
from layoutviz.readers.detect import Opened, kind_of
from layoutviz.readers.gpu_source import GPU_LANGUAGES
from layoutviz.readers.program import Program
from layoutviz.readers.spec.reader import is_gpu_spec
from layoutviz.targets.catalogue import DEFAULT_CPU, DEFAULT_GPU
from layoutviz.targets.instruction_set_format import gpu_target_for


def target_for_source(file: str, text: str | None) -> str | None:
    """GPU source code is compiled for its target, so that must be known before the file is read."""
    if (language := kind_of(file, text)) not in GPU_LANGUAGES.values():
        return None
    return gpu_target_for("amdgcn") if language == "hip" else DEFAULT_GPU


def default_target(opened: Opened) -> str:
    if isinstance(opened, Program):
        cpu = re.search(r'"target-cpu"="([^"]*)"', " ".join(opened.module.attribute_groups.values()))
        return gpu_target_for(opened.module.triple, cpu[1] if cpu else "") or DEFAULT_CPU
    return DEFAULT_GPU if isinstance(opened, TomlFile) and is_gpu_spec(opened) else DEFAULT_CPU
