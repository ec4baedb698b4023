"""Sums of money."""

import re

CURRENCIES = "euro euros eur dollar dollars usd gbp quid bucks chf francs franken pesos reais kronor kroner zł руб"
_SIGNS = "$€£¥₹₽"
_AFTER = rf"[{_SIGNS}元块塊円]|(?i:{CURRENCIES.replace(' ', '|')})\b"
# Opening with one class lets the search skip the text in between.
_SUM = re.compile(rf"[\d{_SIGNS}](?:(?<=\d)\s?(?:{_AFTER})|(?<!\d)\s?\d)")


def has_sum(text: str) -> bool:
    return bool(_SUM.search(text))
