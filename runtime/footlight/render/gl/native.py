"""The parts of OpenGL that moderngl does not wrap: stencils, mapped buffers and flushing."""

import ctypes
import sys
from ctypes import byref, c_int, c_ssize_t, c_uint, c_void_p
from typing import Any

_ARRAY_BUFFER, _FRAMEBUFFER, _RENDERBUFFER = 0x8892, 0x8D40, 0x8D41
_DEPTH24_STENCIL8, _DEPTH_STENCIL_ATTACHMENT, _STENCIL_BUFFER_BIT = 0x88F0, 0x821A, 0x400
_STENCIL_TEST, _EQUAL, _KEEP, _REPLACE, _DITHER = 0xB90, 0x202, 0x1E00, 0x1E01, 0xBD0
_WRITE_AFRESH = 0x2 | 0x8
STENCIL_BITS = 0xFF

_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "BindBuffer": (None, c_uint, c_uint),
    "MapBufferRange": (c_void_p, c_uint, c_ssize_t, c_ssize_t, c_uint),
    "UnmapBuffer": (ctypes.c_ubyte, c_uint),
    "GenRenderbuffers": (None, c_int, c_void_p),
    "BindRenderbuffer": (None, c_uint, c_uint),
    "RenderbufferStorage": (None, c_uint, c_uint, c_int, c_int),
    "FramebufferRenderbuffer": (None, c_uint, c_uint, c_uint, c_uint),
    "StencilFunc": (None, c_uint, c_int, c_uint),
    "StencilOp": (None, c_uint, c_uint, c_uint),
    "StencilMask": (None, c_uint),
    "Clear": (None, c_uint),
    "Flush": (None,),
}


class Native:
    """The context must be current for every call."""

    def __init__(self, context: Any) -> None:
        if sys.platform == "win32":
            prototype = ctypes.WINFUNCTYPE
        else:
            prototype = ctypes.CFUNCTYPE
        self._context = context
        self._gl = {}
        for name, signature in _SIGNATURES.items():
            if not (address := context.mglo._context.load(f"gl{name}")):
                raise RuntimeError(f"the driver has no gl{name}")
            self._gl[name] = prototype(*signature)(address)
        self._stencil = c_uint()
        self._gl["GenRenderbuffers"](1, byref(self._stencil))
        self._gl["StencilOp"](_KEEP, _KEEP, _REPLACE)
        context.disable_direct(_DITHER)

    def attach_stencil(self, width: int, height: int) -> None:
        """Give the framebuffer in use the one stencil, at this size."""
        gl, stencil = self._gl, self._stencil
        gl["BindRenderbuffer"](_RENDERBUFFER, stencil)
        gl["RenderbufferStorage"](_RENDERBUFFER, _DEPTH24_STENCIL8, width, height)
        gl["FramebufferRenderbuffer"](
            _FRAMEBUFFER, _DEPTH_STENCIL_ATTACHMENT, _RENDERBUFFER, stencil
        )

    def clear_stencil(self) -> None:
        self._gl["StencilMask"](STENCIL_BITS)
        self._gl["Clear"](_STENCIL_BUFFER_BIT)

    def set_stencil(self, test: int, written: int, value: int) -> None:
        """Pass fragments where the bits of `test` are set; they give `value` to bits `written`."""
        if not test | written:
            self._context.disable_direct(_STENCIL_TEST)
            return
        self._context.enable_direct(_STENCIL_TEST)
        self._gl["StencilFunc"](_EQUAL, test | value, test)
        self._gl["StencilMask"](written)

    def map(self, buffer: Any, size: int) -> Any:
        """The start of a buffer as memory to write, until `unmap`. What it held is dropped."""
        self._gl["BindBuffer"](_ARRAY_BUFFER, buffer.glo)
        if not (address := self._gl["MapBufferRange"](_ARRAY_BUFFER, 0, size, _WRITE_AFRESH)):
            raise RuntimeError("the driver is out of memory")
        return (ctypes.c_byte * size).from_address(address)

    def unmap(self) -> None:
        self._gl["UnmapBuffer"](_ARRAY_BUFFER)

    def flush(self) -> None:
        """Have the GPU begin on what it has been given."""
        self._gl["Flush"]()
