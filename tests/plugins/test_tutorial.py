import re
import shlex
from pathlib import Path

import pytest

from support.studies import run_cli

PAGE = (Path(__file__).parents[2] / "docs" / "plugin-tutorial.md").read_text(encoding="utf-8")
(CODE,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SESSIONS = re.findall(r"```console\n\$ layoutviz (\w+)(.*?)\n(.*?)```", PAGE, re.DOTALL)


def test_the_pass_is_short_and_is_reported_and_verified():
    assert len(CODE.splitlines()) < 40
    assert {"report", "verify"} <= {command for command, _, output in SESSIONS if output}


@pytest.mark.parametrize(("command", "arguments", "output"), SESSIONS, ids=[own[0] for own in SESSIONS])
def test_each_command_prints_what_the_page_says(command, arguments, output, write):
    result = run_cli(command, *shlex.split(arguments), cwd=write("morton.py", CODE).parent)
    assert result.returncode == 0, result.stderr
    printed = result.stdout.splitlines()
    assert [line for line in output.splitlines() if not any(own.startswith(line) for own in printed)] == []
