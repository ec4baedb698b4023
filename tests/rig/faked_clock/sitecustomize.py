"""Loaded by Python processes on a faked clock: libfaketime 0.9.10 makes `time.sleep` fail with EINVAL."""

import select
import time

time.sleep = lambda seconds: select.select([], [], [], seconds)
