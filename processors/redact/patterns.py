"""What the finders of secrets share."""

import re
from functools import cache

Span = tuple[int, int, str]  # start, end, what it is

compiled = cache(re.compile)
SIGN = r"""(?:\\?["']\]?|\*\*|`)?[ \t]{0,20}(?::=|=>|[:：]|=(?!=))(?:\*\*)?[ \t]{0,20}"""
