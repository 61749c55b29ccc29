"""Operations on several pixels at once, written as LLVM vectors so that any processor runs them.

They take raw addresses and check nothing. Pixels are premultiplied 0xAARRGGBB, little-endian.
"""

from collections.abc import Callable, Iterable
from typing import Any

from footlight.jobs import intrinsic

LANES = 4  # Pixels in one step of the sampling operations.
RUN = 16  # Pixels that `run_kind` and `copy_run` look at.
MIXED, CLEAR, OPAQUE = range(3)
# With 7 bits, a weight and its complement both fit a byte, and 0 and 1 are exact.
WEIGHT_BITS = 7
WHOLE = 1 << WEIGHT_BITS
EACH_BYTE = 0x01010101


class _Vectors:
    """An LLVM builder with words for vectors of pixels."""

    def __init__(self, builder: Any, lanes: int) -> None:
        from llvmlite import ir

        self.ir, self.op, self.lanes = ir, builder, lanes
        self.i32, self.i64 = ir.IntType(32), ir.IntType(64)
        self.pixels = ir.VectorType(self.i32, lanes)
        self.floats = ir.VectorType(ir.FloatType(), lanes)
        self.bytes = ir.VectorType(ir.IntType(8), 4 * lanes)
        self.words = ir.VectorType(ir.IntType(16), 4 * lanes)

    def load(self, address: Any, kind: Any) -> Any:
        return self.op.load(self.op.inttoptr(address, kind.as_pointer()), align=4)

    def store(self, address: Any, value: Any) -> None:
        self.op.store(value, self.op.inttoptr(address, value.type.as_pointer()), align=4)

    def call(self, name: str, result: Any, *values: Any) -> Any:
        from numba.core.cgutils import get_or_insert_function

        kind = values[0].type
        element = kind.element.intrinsic_name
        signature = self.ir.FunctionType(result, [value.type for value in values])
        name = f"llvm.{name}.v{kind.count}{element}"
        return self.op.call(get_or_insert_function(self.op.module, signature, name), values)

    def pick(self, vector: Any, places: Iterable[int]) -> Any:
        places = list(places)
        mask = self.ir.VectorType(self.i32, len(places))(places)
        return self.op.shuffle_vector(vector, vector, mask)

    def join(self, values: list[Any]) -> Any:
        vector = self.ir.VectorType(values[0].type, len(values))(self.ir.Undefined)
        for lane, value in enumerate(values):
            vector = self.op.insert_element(vector, value, self.i32(lane))
        return vector

    def spread(self, value: Any) -> Any:
        """An integer as 32 bits in every lane."""
        return self.join([self.op.trunc(value, self.i32)] * self.lanes)

    def spread_float(self, value: Any) -> Any:
        return self.join([self.op.fptrunc(value, self.floats.element)] * self.lanes)

    def as_bytes(self, vector: Any) -> Any:
        return self.op.bitcast(vector, self.bytes)

    def channel(self, vector: Any, index: int) -> Any:
        """One byte of each pixel, in all four of its bytes."""
        return self.pick(self.as_bytes(vector), (i // 4 * 4 + index for i in range(4 * self.lanes)))

    def product(self, a: Any, b: Any) -> Any:
        """Multiply bytes, or words that hold bytes, into words."""
        return self.op.mul(self.op.zext(a, self.words), self.op.zext(b, self.words), flags=["nuw"])

    def narrow(self, words: Any) -> Any:
        return self.op.trunc(words, self.bytes)

    def rounding_shift(self, words: Any, bits: int) -> Any:
        halved = self.op.add(words, self.words(1 << bits - 1), flags=["nuw"])
        return self.op.lshr(halved, self.words(bits))

    def scale(self, a: Any, b: Any) -> Any:
        """a * b / 255 for each byte, rounded to the nearest."""
        product = self.product(a, b)
        total = self.op.add(product, self.rounding_shift(product, 8), flags=["nuw"])
        return self.narrow(self.rounding_shift(total, 8))

    def lerp(self, a: Any, b: Any, weight: Any) -> Any:
        """The result is in words, so that it can be mixed again."""
        rest = self.op.sub(self.bytes(WHOLE), weight)
        total = self.op.add(self.product(a, rest), self.product(b, weight), flags=["nuw"])
        return self.rounding_shift(total, WEIGHT_BITS)

    def gather(self, row: Any, indices: list[Any], kind: Any) -> Any:
        texels = self.op.inttoptr(row, self.i32.as_pointer())
        places = (self.op.gep(texels, [self.op.zext(index, self.i64)]) for index in indices)
        loads = [self.op.load(self.op.bitcast(p, kind.as_pointer()), align=4) for p in places]
        return self.join(loads)

    def between(self, row: Any, indices: list[Any], weight: Any) -> Any:
        """Mix each indexed texel with the one to its right; one load fetches both."""
        # Loaded as doubles, the pairs go straight to vector registers.
        pairs = self.gather(row, indices, self.ir.DoubleType())
        texels = self.op.bitcast(pairs, self.ir.VectorType(self.i32, 2 * self.lanes))
        left, right = (self.pick(texels, range(side, 2 * self.lanes, 2)) for side in (0, 1))
        return self.lerp(self.as_bytes(left), self.as_bytes(right), weight)

    def table(self, address: Any) -> list[Any]:
        places = (self.op.add(address, self.i64(4 * lane)) for lane in range(self.lanes))
        return [self.load(place, self.i32) for place in places]

    def split(self, vector: Any) -> list[Any]:
        return [self.op.extract_element(vector, self.i32(lane)) for lane in range(self.lanes)]

    def walk(self, done: Any, axis: Any) -> Any:
        """Whole coordinates along a line, for the pixels from `done` on.

        `axis` is (start, step, highest, origin): `start + step * pixel` is kept between 0 and
        `highest`, even when it is NaN, and `origin` is added.
        """
        op = self.op
        start, step, highest, origin = (op.extract_value(axis, i) for i in range(4))
        pixel = op.add(self.spread(done), self.pixels(list(range(self.lanes))))
        offset = op.fmul(op.sitofp(pixel, self.floats), self.spread_float(step))
        place = op.fadd(offset, self.spread_float(start))
        place = self.call("maxnum", self.floats, place, self.floats(0.0))
        place = self.call("minnum", self.floats, place, self.spread_float(highest))
        return op.add(op.fptosi(place, self.pixels), self.spread(origin))

    def texel_and_weight(self, place: Any, last: Any) -> tuple[Any, Any]:
        """Split a fixed-point coordinate, keeping the texel at or below `last`."""
        bits = self.pixels(WEIGHT_BITS)
        texel = self.call("smin", self.pixels, self.op.lshr(place, bits), self.spread(last))
        return texel, self.channel(self.op.sub(place, self.op.shl(texel, bits)), 0)


def _operation(body: Callable[..., Any], lanes: int = LANES) -> Callable[..., Any]:
    """Make `body(vectors, *arguments)` callable from kernels. Integers arrive as 64 bits."""

    def define(_: Any, *arguments: Any) -> Any:
        from numba import types

        kinds = [types.int64 if isinstance(a, types.Integer) else a for a in arguments]

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vectors = _Vectors(builder, lanes)
            unpacked = (builder.extract_value(values[0], i) for i in range(len(kinds)))
            return body(vectors, *unpacked) or vectors.i64(0)

        return types.int64(types.StarArgTuple.from_types(kinds)), generate

    return intrinsic(define)


def _over(v: _Vectors, target: Any, source: Any) -> None:
    kept = v.scale(v.load(target, v.bytes), v.op.not_(v.channel(source, 3)))
    v.store(target, v.call("uadd.sat", v.bytes, source, kept))


def _blend(v: _Vectors, target: Any, source: Any) -> None:
    _over(v, target, v.load(source, v.bytes))


def _blend_tinted(v: _Vectors, target: Any, source: Any, tint: Any) -> None:
    _over(v, target, v.scale(v.load(source, v.bytes), v.as_bytes(v.spread(tint))))


def _fill(v: _Vectors, target: Any, pixel: Any) -> None:
    v.store(target, v.spread(pixel))


def _copy(v: _Vectors, target: Any, source: Any) -> None:
    v.store(target, v.load(source, v.pixels))


def _swap(v: _Vectors, pixels: Any) -> None:
    order = (4 * pixel + byte for pixel in range(v.lanes) for byte in (2, 1, 0, 3))
    v.store(pixels, v.pick(v.load(pixels, v.bytes), order))


def _kind(v: _Vectors, source: Any) -> Any:
    pixels = v.load(source, v.pixels)
    lowest, highest = (v.call(f"vector.reduce.{end}", v.i32, pixels) for end in ("umin", "umax"))
    opaque = v.op.icmp_unsigned(">=", lowest, v.i32(0xFF000000))
    clear = v.op.icmp_unsigned("==", highest, v.i32(0))
    return v.op.select(opaque, v.i64(OPAQUE), v.op.select(clear, v.i64(CLEAR), v.i64(MIXED)))


blend_1, blend_4, blend_8 = (_operation(_blend, lanes) for lanes in (1, 4, 8))
tinted_1, tinted_4, tinted_8 = (_operation(_blend_tinted, lanes) for lanes in (1, 4, 8))
fill_1, fill_run = (_operation(_fill, lanes) for lanes in (1, RUN))
swap_1, swap_run = (_operation(_swap, lanes) for lanes in (1, RUN))
copy_run = _operation(_copy, RUN)
run_kind = _operation(_kind, RUN)


@_operation
def clear_from(v: _Vectors, line: Any, lane: Any) -> None:
    """line[lane:] = 0"""
    kept = v.op.icmp_signed("<", v.pixels(list(range(v.lanes))), v.spread(lane))
    v.store(line, v.op.select(kept, v.load(line, v.pixels), v.pixels(0)))


@_operation
def pick_columns(v: _Vectors, line: Any, row: Any, columns: Any) -> None:
    """line[i] = row[columns[i]]"""
    v.store(line, v.gather(row, v.table(columns), v.i32))


@_operation
def mix_columns(v: _Vectors, line: Any, row: Any, columns: Any, weights: Any) -> None:
    """line[i] = lerp(row[columns[i]], row[columns[i] + 1], weights[i])"""
    v.store(line, v.narrow(v.between(row, v.table(columns), v.load(weights, v.bytes))))


@_operation
def mix_lines(v: _Vectors, line: Any, upper: Any, lower: Any, weight: Any) -> None:
    """line[i] = lerp(upper[i], lower[i], weight)"""
    weights = v.as_bytes(v.spread(weight))
    v.store(line, v.narrow(v.lerp(v.load(upper, v.bytes), v.load(lower, v.bytes), weights)))


@_operation
def sample_nearest(
    v: _Vectors, line: Any, done: Any, texels: Any, width: Any, across: Any, down: Any
) -> None:
    """Sample a texture along a slanted line; the axes count texels."""
    rows = v.op.mul(v.walk(done, down), v.spread(width))
    v.store(line, v.gather(texels, v.split(v.op.add(rows, v.walk(done, across))), v.i32))


@_operation
def sample_linear(
    v: _Vectors, line: Any, done: Any, texels: Any, width: Any, height: Any, across: Any, down: Any
) -> None:
    """Sample and filter a texture along a slanted line; the axes count 1/WHOLE of a texel."""
    op, two = v.op, v.i64(2)
    column, rightward = v.texel_and_weight(v.walk(done, across), op.sub(width, two))
    row, downward = v.texel_and_weight(v.walk(done, down), op.sub(height, two))
    indices = v.split(op.add(op.mul(row, v.spread(width)), column))
    upper = v.between(texels, indices, rightward)
    lower = v.between(op.add(texels, op.shl(width, two)), indices, rightward)
    v.store(line, v.narrow(v.lerp(upper, lower, downward)))
