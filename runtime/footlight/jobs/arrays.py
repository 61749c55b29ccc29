"""Annotations for kernels' arguments. Each one carries its numba type; all are contiguous."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Bools = Annotated[NDArray[np.bool_], "b1[::1]"]
U8 = Annotated[NDArray[np.uint8], "u1[::1]"]
I32 = Annotated[NDArray[np.int32], "i4[::1]"]
I64 = Annotated[NDArray[np.int64], "i8[::1]"]
F64 = Annotated[NDArray[np.float64], "f8[::1]"]

U32Rows = Annotated[NDArray[np.uint32], "u4[:, ::1]"]
I32Rows = Annotated[NDArray[np.int32], "i4[:, ::1]"]
I64Rows = Annotated[NDArray[np.int64], "i8[:, ::1]"]
F32Rows = Annotated[NDArray[np.float32], "f4[:, ::1]"]
F64Rows = Annotated[NDArray[np.float64], "f8[:, ::1]"]
