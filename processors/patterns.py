"""Patterns that are compiled on first use. A command that never needs one starts sooner for it."""

import re
from functools import cache

compiled = cache(re.compile)
