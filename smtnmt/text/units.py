"""Patterns for the symbols of units and currencies, which are the same in most languages of a script."""

_SI = "[kcmµμnd]m|[kmµμ]g|dk?a?g|[mcdh][lL]|[mµμn]s|[kMGT]?(?:Hz|Wh|Pa|eV|bit|bps)|[kMGm][WVAJNΩ]|mAh|hPa|kcal|mol|min"
_OTHER = "[kKMGTPE]i?[Bb]|dB|rpm|fps|[dp]pi|ppm|px|pt|mph|lbs?|oz|ft|°[CF]?|[%‰℃℉Ω]"
_CYRILLIC = "[кмсн]м|[км]г|мл|мс|[кМГ]?(?:Гц|Вт|Па)|[кКМГТ]і?Б"
_CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|CZK|PLN|HUF|RON|BGN|UAH|RUB|SEK|NOK|DKK|TRY|INR|BRL|MXN|CAD|AUD|Kč|zł"

CURRENCY_SIGN = "[$¢£¥\u20a0-\u20c0]"

UNIT = f"{_SI}|{_OTHER}|{_CYRILLIC}|{_CURRENCY_CODES}|{CURRENCY_SIGN}|[mghltBNJ]"
"""The symbols that are units after any number."""

UNIT_OR_WORD = "ha|bar|[sAVWKмгтлсВ]"
"""The symbols that are also common words, as `s` is "with" in Czech."""
