"""Loaded by Python processes on a faked clock, to get round two faults of libfaketime 0.9.10."""

import itertools
import os
import select
import time


def _putenv(name, value):
    """libfaketime reads the environment from any thread, and crashes if `setenv` frees the list meanwhile."""
    import ctypes

    libc = ctypes.CDLL(None)
    environ = ctypes.POINTER(ctypes.c_char_p).in_dll(libc, "environ")
    start = os.fsencode(name) + b"="
    entries = [entry for entry in itertools.takewhile(bool, environ) if not entry.startswith(start)]
    entries.append(start + os.fsencode(value))
    replacement = (ctypes.c_char_p * (len(entries) + 1))(*entries)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(replacement))  # never freed, even at exit
    environ.contents = ctypes.c_char_p.from_buffer(replacement)


os.putenv = _putenv
time.sleep = lambda seconds: select.select([], [], [], seconds)  # the real one fails with EINVAL
