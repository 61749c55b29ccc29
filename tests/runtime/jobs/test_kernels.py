import ctypes
import importlib
import os
import subprocess
import sys

import numpy as np
import pytest

from footlight import jobs
from footlight.jobs import kernels

PARTS = """
from footlight.jobs import helper
STEP = {step}

class Recipe:
    def amount(self):
        return {amount}

@helper
def bump(x):
    return x {sign} STEP
"""
MAIN = """
from footlight.jobs import callback, intrinsic, kernel
from footlight.jobs.arrays import I64
import kernel_parts
from kernel_parts import Recipe

@intrinsic
def amount(_, like):
    def generate(context, builder, signature, values):
        return values[0].type(Recipe().amount())
    return like(like), generate

@kernel
def total(values: I64) -> int:
    return kernel_parts.bump(values[0]) + amount(values[0])

@callback
def twice(x: int) -> int:
    return 2 * kernel_parts.bump(x)
"""
TEN = np.array([10])


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Imports the modules afresh, as a new process would, after writing these values into them."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("FOOTLIGHT_KERNEL_CACHE", raising=False)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "user")
    (tmp_path / "kernel_main.py").write_text(MAIN)

    def start(step=1, sign="+", amount=0):
        (tmp_path / "kernel_parts.py").write_text(PARTS.format(step=step, sign=sign, amount=amount))
        monkeypatch.setattr(kernels, "_registry", [])
        importlib.invalidate_caches()
        forget()
        return importlib.import_module("kernel_main")

    def forget():
        for name in ("kernel_main", "kernel_parts"):
            sys.modules.pop(name, None)

    yield start
    forget()


def test_importing_the_engine_loads_neither_numba_nor_qt():
    code = "import sys, footlight.player; print({'numba', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_warming_up_reports_progress_and_serves_another_process(start, tmp_path):
    module, steps = start(), []
    assert not jobs.ready()
    jobs.warm_up(lambda done, total: steps.append((done, total)))
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(module.twice.address)(4) == 10
    code = "import kernel_main as m, numpy; print(m.total.ready, m.total(numpy.int64([10])))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert said.split() == [b"True", b"11"]


def test_an_edit_in_another_file_is_never_stale(start, tmp_path):
    assert start().total(TEN) == 11
    assert start().total.ready
    assert start(step=2).total(TEN) == 12
    assert start(step=2, sign="-").total(TEN) == 8
    assert start(step=2, sign="-", amount=100).total(TEN) == 108
    assert len(list(tmp_path.rglob("*.kernel"))) == 1


@pytest.mark.parametrize("damage", [lambda data: data[:200], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_cache_is_replaced(start, tmp_path, damage):
    start().total(TEN)
    [file] = tmp_path.rglob("*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert not start().total.ready
    assert start().total(TEN) == 11
    assert start().total.ready


def test_an_install_that_cannot_be_written_uses_the_users_cache(start, tmp_path):
    (tmp_path / "__pycache__").write_text("A file in the way stops root too.")
    assert start().total(TEN) == 11
    assert list((tmp_path / "user").rglob("*.kernel"))
    assert start().total.ready


def test_kernels_run_with_nowhere_to_cache(start, tmp_path):
    for name in ("__pycache__", "user"):
        (tmp_path / name).write_text("")
    assert start().total(TEN) == 11
