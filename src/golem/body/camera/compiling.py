"""`core.jit`'s options, tightened for the loops that run for every pixel."""

from typing import cast

import numba

from golem.core.jit import Function

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "fastmath": {"contract", "arcp"}}


def per_picture(function: Function) -> Function:
    """Like `jit_inner`, without checks for division by zero."""
    return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))


def per_pixel(function: Function) -> Function:
    """Merged into its caller, as handing over a dozen arrays costs more than the work itself."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **wrappers, **_OPTIONS)(function))
