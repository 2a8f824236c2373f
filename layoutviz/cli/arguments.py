"""The command line's grammar. It imports nothing heavy, so that `--help` is quick."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Sequence
from typing import NoReturn

from layoutviz import __version__
from layoutviz.errors import UsageError, unknown
from layoutviz.readers.compiler_flags import FLAG_KINDS
from layoutviz.units import capitalised

VIEWS = (
    "sets",
    "merge-groups",
    "graph",
    "arrays",
    "bytes",
    "evictions",
    "step",
    "details",
    "sharing",
    "banks",
    "sectors",
    "requests",
)
COMMANDS = {
    "report": "say why the code is slow, and what the passes change",
    "advise": "rank fixes by their simulated gain",
    "sweep": "report over a range of one or two settings",
    "trace": "print the accesses after the passes, in Lackey's format",
    "emit": "print the LLVM IR after the passes, or the target's assembly",
    "verify": "run the code before and after the passes, and compare the results",
    "measure": "run the code before and after the passes, and time both",
    "render": "save a view as PNG, SVG or CSV, an HTML report, or a lesson's handout; needs no display",
    "capture": "build and run a program, and save its state at a call of one function",
    "cc": "stand in for the C compiler in your own build, so that capture can take what it makes",
    "c++": "the same for C++",
    "targets": "list the targets, describe one, or calibrate one for this machine",
    "plugins": "list the plugins and their options",
    "new-plugin": "write a package with a working plugin, to start from",
    "examples": "list the bundled examples",
}
_FILE_HELP = (
    "source code, LLVM IR (.ll, .bc), a compile_commands.json or a folder, an array spec (.toml), a capture, a trace,"
    " a project, example:NAME or lesson:NAME; - for standard input"
)
# argparse splits `-Ifolder` by itself, but not `-isystemfolder`.
_LONG_PATH_FLAG = re.compile(r"(-isystem|-iquote|-idirafter|-include)(?=[^=-])")


class _Parser(argparse.ArgumentParser):
    """A parser that raises `UsageError`, and suggests the nearest option or choice."""

    def error(self, message: str) -> NoReturn:
        flags = [flag for action in self._actions for flag in action.option_strings if flag.startswith("--")]
        if wrong := re.match(r"unrecognized arguments:.*? (--[^\s=]+)", message):
            message = unknown("option", wrong[1], flags)
        elif wrong := re.match(r"argument --(\S+): invalid choice: '(.*)' \(choose from (.*)\)", message):
            message = unknown(wrong[1], wrong[2], re.findall(r"[\w-]+", wrong[3]))
        raise UsageError(f"{message} (see {self.prog} --help)")


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return name.strip(), value


def _name_or_pair(text: str) -> tuple[str, str | None]:
    return _pair(text) if "=" in text else (text.strip(), None)


def _words(text: str) -> str:
    """Turns hyphens into spaces, which saves the user from quoting."""
    return " ".join(text.replace("-", " ").split())


def _add_plugin(parser: argparse.ArgumentParser) -> None:
    text = "load the plugins in this Python file, which runs its code"
    parser.add_argument("--plugin", dest="plugins", metavar="FILE", action="append", default=[], help=text)


def _add_input(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument("file", metavar="FILE", nargs=None if required else "?", help=_FILE_HELP)
    parser.add_argument("more_files", metavar="FILE", nargs="*", default=[], help="more sources or IR, to link with it")
    _add_plugin(parser)
    add = parser.add_argument_group("input").add_argument
    add("--function", metavar="NAME", help="the kernel; by default the one with the deepest loops")
    for flag, metavar, text in (
        ("--arg", "NAME=VALUE", "a spec's parameter or a scalar argument (also arg0, arg1, …)"),
        ("--place", "OBJECT=ADDRESS", "where an object starts, in decimal or 0x…"),
        ("--data", "OBJECT=FILE.npy", "an object's contents, for addresses and branches that depend on them"),
    ):
        add(flag, metavar=metavar, type=_pair, action="append", default=[], help=text)
    add("--target", metavar="NAME_OR_FILE", help="a bundled target, host, or a TOML file (default: zen4)")
    add(
        "--cache",
        metavar="SIZE:WAYS:LINE[:POLICY[:INDEX]]",
        action="append",
        default=[],
        help="replace the levels; L1 first",
    )
    add("--pass", dest="passes", metavar="NAME[:KEY=VALUE,…]", action="append", default=[], help="append a pass")
    add("--threads", metavar="N", type=int, help="of a parallel region that does not fix their number (default: 4)")
    add("--grid", metavar="X[,Y[,Z]]", help="a GPU launch's blocks, or work-groups")
    add("--block", metavar="X[,Y[,Z]]", help="the threads, or work-items, in each")
    add("--all-groups", action="store_true", help="trace the whole of a large launch, not a sample")
    add("--loop-limit", metavar="STEPS", type=int, help="the work after which a loop that nears no exit is given up")
    _add_compiler_flags(parser)


def _add_compiler_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("source files").add_argument
    for kind in FLAG_KINDS:
        add(
            kind.prefix.removesuffix("="),
            metavar=kind.metavar,
            dest="compiler_flags",
            type=kind.prefix.__add__,
            action="append",
            default=[],
            help=kind.help,
        )


def _add_capture(parser: argparse.ArgumentParser) -> None:
    parser.usage = "layoutviz capture FILE… [options] -o OUT.capture [-- ARGS…]"
    parser.epilog = "ARGS are the program's arguments. For a shared library they are the whole command that uses it."
    add = parser.add_argument
    text = "sources, a compile_commands.json, a folder, or an executable or shared library that `layoutviz cc` built"
    add("file", metavar="FILE", help=text)
    add("more_files", metavar="FILE", nargs="*", default=[], help="more sources, to link with it")
    add("--function", metavar="NAME", help="by default the hottest, which a first run of the program finds")
    add("--call", metavar="N", type=_ordinal, default=1, help="which call of the function (default: 1)")
    add("--threads", metavar="N", type=int, help="run the program with OMP_NUM_THREADS set to this")
    add("-o", "--output", metavar="OUT.capture", required=True, help="the file to write")
    for flag, metavar, text in (("-l", "NAME", "link with this library"), ("-L", "FOLDER", "look for libraries there")):
        add(flag, metavar=metavar, dest="libraries", type=flag.__add__, action="append", default=[], help=text)
    add("--progress", action="store_true", help="print progress as lines, for another program to read")
    _add_compiler_flags(parser)


def _ordinal(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19 and int(text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def _counts(text: str) -> tuple[int, ...]:
    return tuple(_count(part.strip()) for part in text.split(","))


def _region(text: str) -> tuple[int, ...]:
    if len(counts := _counts(text)) != 4:
        raise argparse.ArgumentTypeError(f"'{text}' is not four numbers")
    return counts


def _add_view(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("view").add_argument
    add("--view", choices=VIEWS, metavar="NAME", help=", ".join(VIEWS))
    add("--level", type=str.upper, help="L1, L2, … or TLB; by default the one with the most conflict misses")
    add("--window", metavar="ACCESSES", type=int, help="the length of one column of the sets view")
    add("--start", metavar="ACCESS", type=_count, help="where in the trace the view begins")
    add("--access", metavar="N", type=int, help="the access that the view is about, by its number")
    add("--request", metavar="N", type=int, help="which of that access's requests, on a GPU")
    add("--only-thread", metavar="N", type=_count, help="show only this thread's accesses; they count from 0")
    add("--array", metavar="NAME", help="the object that the arrays or bytes view shows")
    add("--slice", metavar="I[,J…]", type=_counts, help="arrays: the subscripts that are held fixed, from rank 3")
    add(
        "--region",
        metavar="A,B,C,D",
        type=_region,
        help="arrays: first row, rows, first column, columns; sets: first access, accesses, first set, sets",
    )
    text = "show only one class, space or kind of access, such as global-sext-load, constant or store"
    add("--class", metavar="CLASS", type=_words, help=text)
    add(
        "--colour-by", metavar="WHAT", type=_words, help="for sets and arrays, such as misses, conflict-misses or class"
    )
    add("--by", choices=("array", "access", "access-pair"), help="evictions: who evicts")
    add("--show", metavar="TITLE", help="details: a part of the title of what to draw, or its plugin's name")
    add("--side", choices=("before", "after"), help="step: the side that leads")


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"layoutviz {command}", description=f"{capitalised(COMMANDS[command])}.")
    if command in ("report", "advise", "sweep", "trace", "emit", "verify", "measure", "render"):
        _add_input(parser)
    formats = parser.add_mutually_exclusive_group() if command in ("advise", "sweep") else parser
    if command in ("report", "advise", "sweep", "verify", "measure"):
        formats.add_argument("--json", action="store_true", help="print JSON")
    if command == "advise":
        text = "print only the first advice, as a diff for patch -p1 or git apply"
        formats.add_argument("--patch", action="store_true", help=text)
        text = "run the best candidates on this machine, check their results, and rank them by the clock"
        parser.add_argument("--measure", action="store_true", help=text)
    if command == "advise":
        parser.add_argument(
            "-v", "--verbose", action="store_true", help="show how to make each fix, not only the first"
        )
    if command == "report":
        parser.add_argument("-v", "--verbose", action="store_true", help="add all findings and the long tables")
    if command == "sweep":
        formats.add_argument("--csv", action="store_true", help="print CSV")
        text = (
            "N=500:520, -DN=0:64:8, L1.size=16K,32K, padding:pad=0:16, threads=1:8 or target=zen4,skylake; "
            "a name alone takes values round its present one; once or twice"
        )
        parser.add_argument(
            "--vary", metavar="NAME[=VALUES]", type=_name_or_pair, action="append", required=True, help=text
        )
    if command in ("report", "sweep"):
        parser.add_argument(
            "--misses-only", action="store_true", help="leave out miss classes and write-backs, for speed"
        )
    if command in ("report", "advise", "sweep", "render"):
        text = "estimate from samples, with an error, where exact figures would take much longer than this"
        if command == "advise":
            text = "the time for the whole command; a larger one takes larger samples (default: work for about 10)"
        parser.add_argument("--budget", metavar="SECONDS", type=float, help=text)
    if command in ("advise", "emit", "verify", "measure"):
        text = "for each compilation and each run (default: 60)"
        parser.add_argument("--time-limit", metavar="SECONDS", type=float, default=60, help=text)
    if command == "emit":
        parser.add_argument("--asm", action="store_true", help="print the target's assembly")
    elif command == "measure":
        text = "run no optimiser, and keep the back end from redoing lsr, gep-lowering and load-merging"
        parser.add_argument("--isolated", action="store_true", help=text)
    elif command == "report":
        parser.add_argument(
            "--fail-above",
            metavar="FIGURE=N",
            type=_pair,
            action="append",
            default=[],
            help='exit with 3 if an "after" figure, such as l1.conflict, is higher',
        )
    elif command == "render":
        text = "a .png or .svg of the view, a .csv of its figures, an .html report, or for a lesson its .html handout"
        parser.add_argument("-o", "--output", metavar="OUT", required=True, help=text)
        _add_view(parser)
    elif command == "capture":
        _add_capture(parser)
    elif command == "plugins":
        _add_plugin(parser)
    elif command == "new-plugin":
        parser.add_argument("name", metavar="NAME", help="of the plugin, and of the new folder: such as my-layout")
        parser.add_argument("--kind", choices=("pass", "policy", "set-index"), default="pass", help="(default: pass)")
    elif command == "targets":
        meaning = "describe this one, with its sources; or `calibrate`, to measure this machine"
        parser.add_argument("name", metavar="NAME_OR_FILE", nargs="?", help=meaning)
        _add_plugin(parser)
    return parser


def _window_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="layoutviz",
        usage="layoutviz [FILE] [options]\n       layoutviz COMMAND …",
        description="Shows why a memory layout is slow, and what fixes it. Without a command, opens the window.",
        epilog="commands:\n" + "\n".join(f"  {name:<12}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"layoutviz {__version__}")
    _add_input(parser, required=False)
    _add_view(parser)
    return parser


def parser_for(command: str) -> argparse.ArgumentParser:
    return _window_parser() if command == "window" else _command_parser(command)


def parse(argv: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """Returns the command, which is `window` if none is named, and its options."""
    if argv and argv[0] == "capture" and "--" in argv:
        end = argv.index("--")
        return "capture", argparse.Namespace(**vars(_options("capture", argv[1:end])), arguments=argv[end + 1 :])
    if argv and argv[0] in COMMANDS:
        return argv[0], _options(argv[0], argv[1:])
    parser = parser_for("window")
    options, extra = parser.parse_known_args(argv)
    has_more_files = options.more_files or (extra and not extra[0].startswith("-"))
    if has_more_files and options.file == argv[0] and "." not in argv[0] and not os.path.exists(argv[0]):
        raise UsageError(unknown("command", argv[0], COMMANDS))
    return "window", _options("window", argv)


def _with_varied_macros_joined(words: Sequence[str]) -> list[str]:
    """Makes one word of `--vary -DN=1:4`, whose second would otherwise be taken for a compiler flag."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--vary"] and word.startswith("-D"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _options(command: str, words: Sequence[str]) -> argparse.Namespace:
    """Parses a command's words. As for a compiler, files may stand between the flags."""
    parser = parser_for(command)
    words = [f"{flag[1]}={word[flag.end() :]}" if (flag := _LONG_PATH_FLAG.match(word)) else word for word in words]
    options, extra = parser.parse_known_args(_with_varied_macros_joined(words))
    if extra and ("more_files" not in options or any(word.startswith("-") for word in extra)):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if extra:
        options.more_files = [*options.more_files, *extra]
    return options
