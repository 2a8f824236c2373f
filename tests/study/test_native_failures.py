"""Whatever the code does in the child process, the user gets one message and no process stays behind."""

import os
import signal
import subprocess
import sys

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.llvm import isolated
from layoutviz.llvm.execute import run_once
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.side import NativeSide
from support.processes import session_members, wait_until
from support.studies import evaluate

BEFORE = "the code before the passes "
SPIN = """
declare i32 @sleep(i32)
define void @k(ptr %a) {
  store i8 1, ptr %a
  call i32 @sleep(i32 100)
  ret void
}"""


def calling(declaration, call):
    return f"declare {declaration}\ndefine i32 @k(ptr %a) {{\n  store i32 10, ptr %a\n  {call}\n  ret i32 0\n}}"


@pytest.mark.parametrize("command", ["verify", "measure"])
@pytest.mark.parametrize(
    ("ir", "said"),
    [
        (calling("void @elsewhere()", "call void @elsewhere()"), "called elsewhere, which neither the module nor"),
        (calling("void @exit(i32)", "call void @exit(i32 0)"), "called exit, so it did not return"),
        (calling("void @bzero(ptr, i64)", "call void @bzero(ptr %a, i64 1000000)"), "crashed with SIGSEGV"),
        (SPIN, "did not finish in 0.5 s"),
    ],
    ids=["unresolved", "exit", "crash", "hang"],
)
def test_a_failure_is_one_message(write, capfd, command, ir, said):
    assert main([command, str(write("k.ll", ir)), "--time-limit", "0.5" if ir is SPIN else "60"]) == 1
    out, err = capfd.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert BEFORE + said in err


@pytest.mark.parametrize("forks", [True, False])
def test_the_output_of_the_kernel_is_not_ours(write, capfd, monkeypatch, forks):
    monkeypatch.setattr(isolated, "CAN_FORK", forks and isolated.CAN_FORK)
    result = layoutviz.load(write("k.ll", calling("i32 @puts(ptr)", "call i32 @puts(ptr %a)"))).verify()
    assert result.same
    assert ("the output" in result.compared) == isolated.CAN_FORK
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_child_outlives_its_parent(write, ending):
    script = (
        "import layoutviz, signal, sys; from layoutviz.llvm import isolated;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "print(isolated._server().pid, flush=True); layoutviz.load(sys.argv[1]).verify()"
    )
    command = [sys.executable, "-c", script, write("k.ll", SPIN)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        session = int(parent.stdout.readline())
        wait_until(lambda: len(session_members(session)) == 2)
        os.kill(parent.pid, getattr(signal, ending))
    wait_until(lambda: not session_members(session))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not count mapped memory")
@pytest.mark.parametrize(("size", "printed"), [(1 << 20, b"1"), (5 << 30, b"0")])
def test_memory_is_limited(write, size, printed):
    call = f"""%p = call ptr @mmap(ptr null, i64 {size}, i32 3, i32 16418, i32 -1, i64 0)
      %got = icmp ne ptr %p, inttoptr (i64 -1 to ptr)
      %digit = select i1 %got, i32 49, i32 48
      call i32 @putchar(i32 %digit)"""  # private, anonymous and not reserved, so that only a limit refuses it
    ir = calling("ptr @mmap(ptr, i64, i32, i32, i32, i64)\ndeclare i32 @putchar(i32)", call)
    program = NativeSide(Inputs(evaluate(write("k.ll", ir))), 0, checked=True).program
    assert isolated.run_isolated(run_once, program)[1] == printed
