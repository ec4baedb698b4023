"""What the finders of secrets share."""

Span = tuple[int, int, str]  # start, end, what it is

SIGN = r"""(?:\\?["']\]?|\*\*|`)?[ \t]{0,20}(?::=|=>|[:：]|=(?!=))(?:\*\*)?[ \t]{0,20}"""
