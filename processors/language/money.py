"""Sums of money."""

from processors.patterns import compiled

CURRENCIES = "euro euros eur dollar dollars usd gbp quid bucks chf francs franken pesos reais kronor kroner zł руб"
_SIGNS = "$€£¥₹₽"
_AFTER = rf"[{_SIGNS}元块塊円]|(?i:{CURRENCIES.replace(' ', '|')})\b"
# Opening with one class lets the search skip the text in between.
_SUM = rf"[\d{_SIGNS}](?:(?<=\d)\s?(?:{_AFTER})|(?<!\d)\s?\d)"


def has_sum(text: str) -> bool:
    return bool(compiled(_SUM).search(text))
