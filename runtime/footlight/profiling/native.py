"""The native half of the profiler: allocator shims and the span recorder.

Everything here works on arrays of 64-bit words, laid out by the constants below. Pointers travel
as words. Nothing here allocates, so measuring does not show up in the measurements.
"""

from typing import Any

from footlight.jobs import callback, helper, intrinsic
from footlight.jobs.pointers import Words, call_with_words, function_of_words
from footlight.jobs.pointers import call as _call
from footlight.jobs.pointers import words as _words
from footlight.profiling.markers import (
    CATEGORIES,
    CATEGORY_BITS,
    EDITOR,
    FRAME,
    INDEX_SHIFT,
    SCOPED,
)

# A hook: the C struct of the allocator that it wraps, then the key of the threads' lanes.
CONTEXT, MALLOC, CALLOC, REALLOC, FREE, HOOK_KEY, HOOK_WORDS = range(7)

# A lane: one thread's counters, its alarm and its stack of open spans.
BYTES, ALLOCATIONS, KEPT, COUNTERS = range(4)  # KEPT is blocks allocated less blocks freed.
COUNTDOWN, ALARM, ALARM_ARGUMENT, NUMBER, EPOCH, DEPTH, EXCESS, STACK = range(COUNTERS, 11)
OPEN_ID, OPEN_AT, INNER, FOREIGN, MUTED, OPEN_COUNTERS = range(6)
OPEN_WORDS = OPEN_COUNTERS + COUNTERS
MAX_DEPTH = 64
LANE_WORDS = STACK + MAX_DEPTH * OPEN_WORDS

# The sink: where closed spans go. It is guarded by the GIL.
SINK_KEY, CLOCK, CLOCK_FILLS, NOW, TRUE, FALSE, SINK_EPOCH, IN_FRAME, FRAME_LANE = range(9)
USED, DROPPED, FRAME_COUNTERS = range(9, 12)
TOTALS = FRAME_COUNTERS + COUNTERS
SPANS = TOTALS + len(CATEGORIES)
SPAN_WORDS = 10  # As `frames.SPAN`.
# A span is written when it closes, after its children. So the shallower it is, the more room it
# is left, and a flood of small markers cannot push out the phases and callbacks around them.
SPAN_ROOM = 16_384
SINK_WORDS = SPANS + (2 * SPAN_ROOM + MAX_DEPTH) * SPAN_WORDS


@intrinsic
def _python(_: Any, name: Any, arguments: Any) -> Any:
    """Call a function of Python's C API, by its name, with a tuple of words."""
    from numba import int64, types
    from numba.core.cgutils import get_or_insert_function

    if not isinstance(name, types.StringLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = function_of_words(arguments)
        function = get_or_insert_function(builder.module, kind, name.literal_value)
        return call_with_words(builder, function, values[1])

    return int64(name, arguments), generate


@helper
def _charge(hook: Words, size: int, block: int, is_new: bool) -> int:
    address = _python("PyThread_tss_get", (hook[HOOK_KEY],))
    if address and block:
        lane = _words(address)
        lane[BYTES] += size
        lane[ALLOCATIONS] += 1
        lane[KEPT] += is_new
        if lane[COUNTDOWN] > 0:
            lane[COUNTDOWN] -= 1
            if lane[COUNTDOWN] == 0:
                _python("Py_AddPendingCall", (lane[ALARM], lane[ALARM_ARGUMENT]))
    return block


@callback
def counting_malloc(hook: Words, size: int) -> int:
    return _charge(hook, size, _call(hook[MALLOC], (hook[CONTEXT], size)), True)


@callback
def counting_calloc(hook: Words, count: int, size: int) -> int:
    return _charge(hook, count * size, _call(hook[CALLOC], (hook[CONTEXT], count, size)), True)


@callback
def counting_realloc(hook: Words, block: int, size: int) -> int:
    return _charge(hook, size, _call(hook[REALLOC], (hook[CONTEXT], block, size)), block == 0)


@callback
def counting_free(hook: Words, block: int, size: int) -> None:
    address = _python("PyThread_tss_get", (hook[HOOK_KEY],))
    if address and block:
        _words(address)[KEPT] -= 1
    # Only numpy passes a size. Python's callers leave, and its callees ignore, that register.
    _call(hook[FREE], (hook[CONTEXT], block, size))


@callback
def call_alarm(function: int) -> int:
    """A pending call: the interpreter runs it on the main thread, between two instructions."""
    result = _python("PyObject_CallNoArgs", (function,))
    _python("Py_DecRef", (result,))
    return 0 if result else -1


@helper
def _now(sink: Words, address: int) -> int:
    # Python's clock returns its reading up to 3.12, and fills an argument from 3.13.
    reading = _call(sink[CLOCK], (address + 8 * NOW,))
    return sink[NOW] if sink[CLOCK_FILLS] else reading


@helper
def _answer(sink: Words, which: int) -> int:
    _python("Py_IncRef", (sink[which],))
    return sink[which]


@helper
def _entry(depth: int) -> int:
    return STACK + depth * OPEN_WORDS


@helper
def _pop(sink: Words, lane: Words, on_frame_thread: bool, now: int, calls: int) -> None:
    lane[DEPTH] -= 1
    depth = lane[DEPTH]
    top = _entry(depth)
    if lane[top + MUTED]:
        return
    category = lane[top + OPEN_ID] & CATEGORY_BITS
    elapsed = now - lane[top + OPEN_AT]
    if on_frame_thread:
        sink[TOTALS + category] += elapsed - lane[top + INNER]
    if depth:
        parent = _entry(depth - 1)
        lane[parent + INNER] += elapsed
        lane[parent + FOREIGN] += elapsed if category == EDITOR else lane[top + FOREIGN]
    if sink[USED] < SPAN_ROOM + (SPAN_ROOM >> min(depth, 32)) + MAX_DEPTH - depth:
        span = SPANS + sink[USED] * SPAN_WORDS
        sink[USED] += 1
        sink[span] = lane[top + OPEN_ID] >> INDEX_SHIFT
        sink[span + 1] = lane[NUMBER]
        sink[span + 2] = depth
        sink[span + 3] = lane[top + OPEN_AT]
        sink[span + 4] = now
        sink[span + 5] = elapsed - lane[top + FOREIGN]
        sink[span + 6] = calls
        for counter in range(COUNTERS):
            sink[span + 7 + counter] = lane[counter] - lane[top + OPEN_COUNTERS + counter]
    else:
        sink[DROPPED] += 1
    for counter in range(COUNTERS):
        if category == EDITOR:
            lane[counter] = lane[top + OPEN_COUNTERS + counter]
        elif lane[top + OPEN_ID] == FRAME:
            sink[FRAME_COUNTERS + counter] = lane[counter] - lane[top + OPEN_COUNTERS + counter]


@callback
def open_span(owner: int, argument: int) -> int:
    """The builtin `open(marker_id)`. It answers False if the thread has no lane yet."""
    marker_id = _python("PyLong_AsLongLong", (argument,))
    if marker_id == -1 and _python("PyErr_Occurred", (0,)):
        return 0
    sink_address = _python("PyLong_AsVoidPtr", (owner,))
    sink = _words(sink_address)
    address = _python("PyThread_tss_get", (sink[SINK_KEY],))
    if not address:
        return _answer(sink, FALSE)
    lane = _words(address)
    if lane[EPOCH] != sink[SINK_EPOCH] or marker_id == FRAME:
        lane[EPOCH], lane[DEPTH], lane[EXCESS] = sink[SINK_EPOCH], 0, 0
    if lane[DEPTH] == MAX_DEPTH:
        lane[EXCESS] += 1
        sink[DROPPED] += 1
        return _answer(sink, TRUE)

    # Between frames only the game's own background threads are of interest.
    muted = not sink[IN_FRAME] and (address == sink[FRAME_LANE] or not marker_id & SCOPED)
    if lane[DEPTH]:
        parent = _entry(lane[DEPTH] - 1)
        muted |= lane[parent + MUTED] != 0 or lane[parent + OPEN_ID] & CATEGORY_BITS == EDITOR
    top = _entry(lane[DEPTH])
    lane[DEPTH] += 1
    lane[top + OPEN_ID] = marker_id
    for counter in range(COUNTERS):
        lane[top + OPEN_COUNTERS + counter] = lane[counter]
    lane[top + INNER] = lane[top + FOREIGN] = 0
    lane[top + MUTED] = muted
    lane[top + OPEN_AT] = _now(sink, sink_address)
    return _answer(sink, TRUE)


@callback
def close_span(owner: int, arguments: Words, count: int) -> int:
    """The builtin `close(calls)` or `close(calls, marker_id)`.

    It closes the innermost span of that id, or else the innermost that is not scoped, and with it
    whatever an exception or a `yield` left open inside.
    """
    calls = _python("PyLong_AsLongLong", (arguments[0],))
    if calls == -1 and _python("PyErr_Occurred", (0,)):
        return 0
    wanted = _python("PyLong_AsLongLong", (arguments[1],)) if count > 1 else -1
    sink_address = _python("PyLong_AsVoidPtr", (owner,))
    sink = _words(sink_address)
    now = _now(sink, sink_address)
    address = _python("PyThread_tss_get", (sink[SINK_KEY],))
    if not address or _words(address)[EPOCH] != sink[SINK_EPOCH]:
        return _answer(sink, FALSE)
    lane = _words(address)
    if lane[EXCESS] and wanted != FRAME:
        lane[EXCESS] -= 1
        return _answer(sink, TRUE)

    for depth in range(lane[DEPTH] - 1, -1, -1):
        found = lane[_entry(depth) + OPEN_ID]
        if found == wanted or (wanted == -1 and found != FRAME and not found & SCOPED):
            lane[EXCESS] = 0
            while lane[DEPTH] > depth:
                last = lane[DEPTH] == depth + 1
                _pop(sink, lane, address == sink[FRAME_LANE], now, calls if last else 1)
            return _answer(sink, TRUE)
    return _answer(sink, FALSE)
