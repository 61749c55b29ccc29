"""Addresses in native code: reading what they point to, and calling them."""

from typing import Annotated, Any

from footlight.jobs.kernels import intrinsic

Words = Annotated[Any, "CPointer(i8)"]
Floats = Annotated[Any, "CPointer(f8)"]


def call_with_words(builder: Any, function: Any, arguments: Any) -> Any:
    """Emit a call whose arguments are the members of a tuple."""
    values = [builder.extract_value(arguments, i) for i in range(arguments.type.count)]
    return builder.call(function, values)


def function_of_words(arguments: Any) -> Any:
    """The LLVM type of a function that takes this tuple of words and returns one."""
    from llvmlite import ir

    return ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * len(arguments))


@intrinsic
def call(_: Any, address: Any, arguments: Any) -> Any:
    """Call the C function at an address with a tuple of words."""
    from numba import int64

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = builder.inttoptr(values[0], function_of_words(arguments).as_pointer())
        return call_with_words(builder, function, values[1])

    return int64(address, arguments), generate


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start bringing the memory at an address into the cache. Any address is harmless."""
    from llvmlite import ir
    from numba import int64, void
    from numba.core.cgutils import get_or_insert_function, voidptr_t

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, number, number, number])
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, nearest_cache, data = number(0), number(3), number(1)
        place = builder.inttoptr(values[0], voidptr_t)
        builder.call(function, [place, for_reading, nearest_cache, data])

    return void(int64), generate


def _to_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[0], context.get_value_type(signature.return_type))


@intrinsic
def pointer(_: Any, address: Any, like: Any) -> Any:
    """The numbers at an address, of the type of `like`."""
    from numba import int64, types

    return types.CPointer(like)(int64, like), _to_pointer


@intrinsic
def words(_: Any, address: Any) -> Any:
    """The words at an address."""
    from numba import int64, types

    return types.CPointer(int64)(int64), _to_pointer


@intrinsic
def floats(_: Any, address: Any) -> Any:
    """The 64-bit floats at an address."""
    from numba import float64, int64, types

    return types.CPointer(float64)(int64), _to_pointer
