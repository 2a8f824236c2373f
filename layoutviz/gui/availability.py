"""Tells whether Qt can start, without starting it: for want of a display or a library it aborts the process.

Run as a script, it installs the missing libraries where apt can.
"""

from __future__ import annotations

import ctypes
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

# Library: the Debian package that has it.
_ALWAYS = {
    "libEGL.so.1": "libegl1", "libGL.so.1": "libgl1", "libX11.so.6": "libx11-6", "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1", "libdbus-1.so.3": "libdbus-1-3", "libglib-2.0.so.0": "libglib2.0-0",
}  # fmt: skip
_XCB = {"cursor": 0, "icccm": 4, "image": 0, "keysyms": 1, "randr": 0, "render": 0, "render-util": 0, "shape": 0}
_XCB |= {"shm": 0, "sync": 1, "util": 1, "xfixes": 0, "xkb": 1}
_FOR_X11 = {"libxkbcommon-x11.so.0": "libxkbcommon-x11-0", "libX11-xcb.so.1": "libx11-xcb1"}
_FOR_X11 |= {f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}" for name, version in _XCB.items()}
_FONTS = "fonts-dejavu-core"


def _platform() -> str:
    """Returns the name of the platform plugin that Qt would use, or "native" on Windows and macOS."""
    if sys.platform in ("win32", "darwin"):
        return "native"
    chosen = os.environ.get("QT_QPA_PLATFORM", "").partition(":")[0].partition(";")[0]
    return chosen or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")


def missing_display() -> str | None:
    """Returns why no window can open for want of a display, or None if one can."""
    display = os.environ.get("DISPLAY", "")
    if _platform() != "xcb":
        return None
    if not display:
        return "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)"
    if display.startswith(":") and not _answers(f"/tmp/.X11-unix/X{display[1:].partition('.')[0]}"):
        return f"the display {display} does not answer"
    return None


def _answers(path: str) -> bool:
    """Returns whether the local X server listens, in the file system or in Linux's abstract namespace."""
    with socket.socket(socket.AF_UNIX) as first, socket.socket(socket.AF_UNIX) as second:
        return first.connect_ex(path) == 0 or second.connect_ex("\0" + path) == 0


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _missing(*, on_screen: bool) -> dict[str, str]:
    """Returns the libraries that Qt needs and that do not load, each with its package."""
    if not sys.platform.startswith("linux"):
        return {}
    wanted = _ALWAYS | (_FOR_X11 if on_screen and _platform() == "xcb" else {})
    return {library: package for library, package in wanted.items() if not _loads(library)}


def missing_libraries(*, on_screen: bool) -> str | None:
    """Returns a message on what to install, or None if Qt has its libraries. A window needs more than an export."""
    if not (missing := _missing(on_screen=on_screen)):
        return None
    if shutil.which("apt-get"):
        return f"Qt lacks system libraries; install them with: sudo apt-get install {' '.join(missing.values())}"
    return f"Qt lacks system libraries; install the packages that provide {', '.join(missing)}"


def install() -> int:
    """Installs the missing libraries, and a font if there is none. Returns the exit status."""
    packages = list(_missing(on_screen=True).values())
    if not shutil.which("apt-get"):
        if packages:
            print(missing_libraries(on_screen=True), file=sys.stderr)
        return 1 if _missing(on_screen=False) else 0
    if sys.platform.startswith("linux") and not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        packages.append(_FONTS)
    if not packages:
        return 0
    print(f"Qt needs system packages that are missing. Installing: {' '.join(packages)}", file=sys.stderr)
    sudo = ["sudo"] if os.geteuid() and shutil.which("sudo") else []
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=False)
    if subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages], check=False).returncode:
        print(f"That failed. As root, run: apt-get install {' '.join(packages)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(install())
