"""Timers, made in a line."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def later(owner: QObject, milliseconds: int, work: Callable[[], object]) -> QTimer:
    """A timer that does `work` once, this long after its latest `start()`."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    timer.timeout.connect(work)
    return timer


def every(owner: QObject, milliseconds: int, work: Callable[[], object]) -> QTimer:
    """A running timer that does `work` again and again."""
    timer = later(owner, milliseconds, work)
    timer.setSingleShot(False)
    timer.start()
    return timer
