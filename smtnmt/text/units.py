"""Patterns for the symbols of units and currencies, which are the same in most languages of a script."""

import re

_SI = "[kcmµμnd]m|[kmµμ]g|dk?a?g|[mcdh][lL]|[mµμn]s|[kMGT]?(?:Hz|Wh|Pa|eV|bit|bps)|[kMGm][WVAJNΩ]|mAh|hPa|mol|min"
_DERIVED = "Nm|Ah|[kM]?VA|[pnµμ]F|[mµμ]?Sv|[kM]?Bq|lm|lx|mbar|mmHg|k?cal"
_OTHER = "[kKMGTPE]i?[Bb]|dB|rpm|fps|[dp]pi|DPI|ppm|M?[pP]x|pt|rem|mph|lbs?|oz|ft|°[CF]?|[%‰℃℉Ω]"
_CYRILLIC = "[кмсн]м|[км]г|мл|мс|[кМГ]?(?:Гц|Вт|Па)|[кКМГТ]і?Б"
_CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|CZK|PLN|HUF|RON|BGN|UAH|RUB|SEK|NOK|DKK|TRY|INR|BRL|MXN|CAD|AUD|Kč|zł"

CURRENCY_SIGN = "[$¢£¥\u20a0-\u20c0]"

UNIT = f"{_SI}|{_DERIVED}|{_OTHER}|{_CYRILLIC}|{_CURRENCY_CODES}|{CURRENCY_SIGN}|[mghltBNJ]"
"""The symbols that are units after any number."""

UNIT_OR_WORD = "ha|bar|[sAVWKмгтлсВ]"
"""The symbols that are also common words, as `s` is "with" in Czech."""


def is_unit(word: str) -> bool:
    """Whether a word is the symbol of a unit, and no common word."""
    return re.fullmatch(UNIT, word) is not None
