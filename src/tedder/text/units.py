"""Currencies and units of measure, in a cell or in a header."""

import re
from functools import lru_cache

from tedder.core.regex import regex

SIGNS = "$€£¥₹₩₽₺₪₫₱₦฿¢"
_CODES = (
    "USD EUR GBP JPY CHF CAD AUD NZD CNY RMB INR SEK NOK DKK PLN CZK HUF BRL MXN ZAR KRW SGD HKD RUB AED THB NGN KES"
)
CURRENCY = rf"(?:[A-Z]{{1,3}} ?)?[{SIGNS}]|{'|'.join(_CODES.split())}|(?:Rs|kr|Fr)\.?|zł|Kč"
_IS_CURRENCY = regex(CURRENCY)
_SAME = {"USD": "$", "US$": "$", "US $": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "Rs": "₹"}
CODES = {sign: code for code, sign in _SAME.items() if code in _CODES.split()}
HUNDREDTHS = ("cent", "cents", "pence", "centimes", "rappen", "centavos")
_SAME |= {"euro": "€", "euros": "€", "dollar": "$", "dollars": "$", "percent": "%", "pct": "%", "prozent": "%"}
_SAME |= {"lbs": "lb", "kgs": "kg", "hr": "h", "hrs": "h", "mins": "min", "sec": "s", "secs": "s"}
_MEASURES = set(
    """% ‰ ° °c °f ℃ mm cm m km ft in yd mi nm µm mg g kg t lb oz ml cl dl l gal ms µs us ns s min h d b kb mb gb tb
    kib mib gib hz khz mhz ghz w kw mw gw wh kwh mwh gwh kv hp mph km/h kph m/s m2 m² km2 km² m3 m³ ha kcal kj pa hpa
    kpa bar psi rpm ppm bpm db px pts millisecond second minute hour day week month year metre meter kilometre
    kilometer mile foot feet inch inche gram kilogram tonne ton pound litre liter byte acre""".split()
)
_BRACKETED = regex(r"[(\[](?:in )?([^()\[\]]{1,20})[)\]]\W{0,3}$")
_HUNDREDTHS = regex(rf"(?<![Pp]er)(?:[ _(\[.]|(?<=[a-z])(?=[A-Z]))((?i:{'|'.join(HUNDREDTHS)}))[)\]]?$")
_EVERYDAY_WORDS = set("in us min d b t l w s m g h pa bar day week month year hour minute second db foot".split())


@lru_cache(maxsize=1000)
def plain_unit(unit: str) -> str:
    """One spelling for each unit."""
    unit = unit.rstrip(".")
    return _SAME.get(unit) or _SAME.get(unit.lower(), unit)


@lru_cache(maxsize=1000)
def unit_key(unit: str) -> str:
    """Equal for "Years" and "year"."""
    return unit.lower().removesuffix("s") if len(unit) > 3 else unit.lower()


def is_currency(unit: str) -> bool:
    return bool(_IS_CURRENCY.fullmatch(unit))


def is_money(unit: str) -> bool:
    """Also for a currency's name."""
    return is_currency(plain_unit(unit))


@lru_cache(maxsize=1000)
def is_known(unit: str) -> bool:
    return unit_key(unit) in _MEASURES or is_currency(unit)


def header_unit(name: str) -> str:
    """The unit of "Mass (kg)", "length_mm" or "Price in EUR"."""
    if minor := _HUNDREDTHS.search(name):
        return minor[1].lower()
    if bracketed := _BRACKETED.search(name):
        parts = [plain_unit(part) for part in bracketed[1].split()]
        is_scaled = re.search(r"(?i)000|thousand|illion|\b(?:mio|mrd|tsd|bn)\b", bracketed[1])
        return " ".join(parts) if is_scaled or any(map(is_known, parts)) else ""
    parts = re.split(r"[\s_,]+", name.strip())
    last = plain_unit(parts[-1].upper() if parts[-1].upper() in _CODES.split() else parts[-1])
    if len(parts) < 2 or not is_known(last) or parts[-2].lower() in ("per", "of", "pro"):
        return ""
    if parts[-2].lower() in ("sq", "square", "cu", "cubic"):
        return " ".join(parts[-2:])
    is_word = last.lower() in _EVERYDAY_WORDS and not ("_" in name and last in ("g", "m", "s", "h", "l"))
    return "" if is_word and parts[-2] != "in" else last
