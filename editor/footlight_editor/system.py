"""Starting Qt, or saying what this computer lacks for it and the command that mends that.

Run as a module, it only checks that Qt's libraries load.
"""

import builtins
import ctypes
import os
import shutil
import sys
from typing import Any

from footlight.errors import FootlightError

_INSTALLERS = {"apt-get": "apt-get install", "dnf": "dnf install", "pacman": "pacman -S"}

# What PySide6's wheels expect of Linux: each library, and its package for each installer.
_FOR_QT = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_FOR_WINDOWS_ON_X = {
    "libSM.so.6": ("libsm6", "libSM", "libsm"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", *["xcb-util-renderutil"] * 2),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
_LIBRARIES = _FOR_QT | _FOR_WINDOWS_ON_X

_NO_DISPLAY = """Run it from a desktop, or connect with `ssh -X`. With no screen at all, use one of:
    footlight run PROJECT --headless
    xvfb-run footlight      (sudo apt-get install xvfb)"""


def missing_library_message(failure: str) -> str | None:
    """What to install, if the text of an ImportError names a library that Qt needs."""
    return _libraries_message() if any(name in failure for name in _LIBRARIES) else None


def start_qt(needs_display: bool = True) -> Any:
    """The QApplication, made now if need be. With no display, and no need of one, it is unseen."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    if running := QApplication.instance():
        return running
    # For `from __feature__ import`, PySide reads the source of every module that is imported.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    ways = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    options = []
    if sys.platform == "linux" and not any(map(os.environ.get, ways)):
        if needs_display:
            raise FootlightError(f"There is no display to open a window on. {_NO_DISPLAY}")
        options = ["-platform", "offscreen"]
    said: list[str] = []

    def hear(kind: QtMsgType, _: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts when this returns, so there is no way back to the caller.
            print(f"footlight: {_why_no_window(said)}", file=sys.stderr, flush=True)
            os._exit(2)
        said.append(text)

    qInstallMessageHandler(hear)
    try:
        application = QApplication(["Footlight", *options])
    finally:
        qInstallMessageHandler(None)
    # Some builds of Qt do not abort, but fall back on drawing where nobody can see it.
    unseen = application.platformName() in ("offscreen", "minimal")
    if needs_display and unseen and not os.environ.get("QT_QPA_PLATFORM"):
        raise FootlightError(_why_no_window(said))
    application.setApplicationName("Footlight")
    return application


def _why_no_window(said: list[str]) -> str:
    if sys.platform == "linux" and (message := _libraries_message()):
        return message
    if any("connect to display" in text for text in said):
        return f"The display {os.environ.get('DISPLAY', '')!r} does not answer. {_NO_DISPLAY}"
    return "\n".join(["Qt cannot open a window. It says:", *said])


def _libraries_message() -> str | None:
    missing = [name for name in _LIBRARIES if not _loads(name)]
    if not missing:
        return None
    index, installer = next(
        ((index, name) for index, name in enumerate(_INSTALLERS) if shutil.which(name)),
        (0, "apt-get"),
    )
    packages = dict.fromkeys(_LIBRARIES[name][index] for name in missing)
    return (
        f"Qt needs system libraries that are missing ({', '.join(missing)}). Install them with:\n"
        f"    sudo {_INSTALLERS[installer]} {' '.join(packages)}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        sys.exit(f"footlight: {missing_library_message(str(error)) or error}")
