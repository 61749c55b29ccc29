"""Breaking into the `while` loops of a `@fl.job`.

Python acts on a signal, or on an exception sent to a thread, only when that thread runs Python.
So each turn compares a shared count with the one it saw last, and on a change runs a little.
"""

import ctypes
from functools import cache
from types import FrameType
from typing import Any

from footlight.jobs.kernels import intrinsic

#: Cached code finds the count and `_run_python` by these names, wherever they then are.
_COUNT, _FUNCTION = "footlight_interruptions", "footlight_run_python"
_interruptions = ctypes.c_int64()


def interrupt() -> None:
    """Have every running job act on what is pending for its thread. Otherwise it goes on."""
    _interruptions.value += 1


def is_in_a_loop(frame: FrameType) -> bool:
    """Whether the innermost frame of a thread is that of an interrupted job."""
    return frame.f_code is _run_python.__code__


def _run_python() -> None:
    """What is pending is raised as this begins."""


@intrinsic
def _check(_: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        module, word, python = builder.module, ir.IntType(64), context.get_python_api(builder)
        shared, function = (
            module.globals.get(name) or ir.GlobalVariable(module, word, name)
            for name in (_COUNT, _FUNCTION)
        )
        seen = cgutils.alloca_once(builder, word)
        with builder.goto_entry_block():
            builder.store(builder.load_atomic(shared, "monotonic", 8), seen)
        now = builder.load_atomic(shared, "monotonic", 8)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", now, builder.load(seen))):
            builder.store(now, seen)
            lock = python.gil_ensure()
            result = python.call_function_objargs(builder.bitcast(function, python.pyobj), [])
            python.decref(result)
            python.gil_release(lock)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
                context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(), generate


@cache
def pipeline() -> type:
    """numba's usual compiler, with a check at the head of every loop that is not a `for`."""
    from llvmlite import binding
    from numba.core import analysis, compiler, compiler_machinery, ir, untyped_passes

    binding.add_symbol(_COUNT, ctypes.addressof(_interruptions))
    binding.add_symbol(_FUNCTION, id(_run_python))

    @compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
    class AddChecks(compiler_machinery.FunctionPass):
        _name = "footlight_add_checks"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            blocks = state.func_ir.blocks
            for head in map(blocks.get, analysis.compute_cfg_from_blocks(blocks).loops()):
                if not any(head.find_exprs("iternext")):
                    check, result = (head.scope.make_temp(head.loc) for _ in range(2))
                    head.body[:0] = [
                        ir.Assign(ir.Global("check", _check, head.loc), check, head.loc),
                        ir.Assign(ir.Expr.call(check, (), (), head.loc), result, head.loc),
                    ]
            return True

    class Interruptible(compiler.CompilerBase):
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(AddChecks, untyped_passes.IRProcessing)
            passes.finalize()
            return [passes]

    return Interruptible
