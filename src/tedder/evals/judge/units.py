"""Units of measure, so that 5 kg is 5,000 g and is not 5 lb."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: Decimal


_TABLE = """
length 0.001 mm millimeter millimetre | length 0.01 cm centimeter centimetre zentimeter | length 1 m meter metre metern
length 1000 km kilometer kilometre kilometern | length 0.0254 inch inches zoll | length 0.3048 ft foot feet
length 0.9144 yd yard | length 1609.344 mi mile meilen
mass 0.001 mg milligram | mass 1 g gram gramm | mass 1000 kg kilo kilogram kilogramm | mass 1e6 ton tonne tonnen
mass 453.59237 lb | mass 28.349523125 oz ounce
volume 0.001 ml milliliter millilitre | volume 1 l liter litre litern | volume 3.785411784 gallon
time 0.001 ms millisecond | time 1 sec second sekunde sekunden | time 60 min minute minuten
time 3600 h hr hour stunde stunden | time 86400 day tag tage tagen | time 604800 week woche wochen
months 1 month monat monate monaten | months 12 yr year jahr jahre jahren
data 1 byte | data 1e3 kb kilobyte | data 1e6 mb megabyte | data 1e9 gb gigabyte | data 1e12 tb terabyte
share 1 % percent per_cent prozent pour_cent por_ciento | thousandths 1 ‰
celsius 1 °c celsius | fahrenheit 1 °f fahrenheit
mph 1 mph | kph 1 kph km/h | before 1 bc bce | after 1 ad ce
"""
_MONEY = """
$ 1 $ dollar dolar dolares dollari долларов | usd 1 usd us$ us_dollar 美元 | cad 1 cad c$ ca$ canadian_dollar
aud 1 aud a$ au$ australian_dollar | nzd 1 nzd nz$ new_zealand_dollar | hkd 1 hkd hk$ hong_kong_dollar
sgd 1 sgd s$ singapore_dollar | mxn 1 mxn mx$ | peso 1 peso | brl 1 brl r$ reais | eur 1 € eur euro евро 欧元 ユーロ
gbp 1 £ gbp pound pfund | ¥ 1 ¥ | jpy 1 jpy yen 円 日元 | cny 1 cny rmb yuan 元 | chf 1 chf franc franken
inr 1 ₹ inr rupee | krw 1 ₩ krw 원 | rub 1 ₽ rub ruble rouble руб рублеи | pln 1 pln zł zloty | czk 1 czk | zar 1 zar
kr 1 kr krona kronor krone kroner | sek 1 sek | nok 1 nok | dkk 1 dkk | cents 1 ¢ cent pence
"""
_SHARED_SIGNS = {
    "$": {"usd", "cad", "aud", "nzd", "hkd", "sgd", "mxn", "peso"},
    "peso": {"mxn"},
    "¥": {"jpy", "cny"},
    "kr": {"sek", "nok", "dkk"},
}
SIGNS = "$¢£¥฿" + "".join(map(chr, range(0x20A0, 0x20C1)))
UNITS = {sign: Unit(sign, Decimal(1)) for sign in SIGNS} | {
    name.replace("_", " ") + plural: Unit(dimension, Decimal(size))
    for dimension, size, *names in map(str.split, (_TABLE + _MONEY.lstrip()).strip().replace("|", "\n").splitlines())
    for name in names
    for plural in ("", "s")[: 1 + (len(name) > 1)]
}
_CURRENCIES = {*SIGNS, *(line.split()[0] for line in _MONEY.strip().replace("|", "\n").splitlines())}
MONEY_AND_SHARES = {
    name: unit for name, unit in UNITS.items() if unit.dimension in {*_CURRENCIES, "share", "thousandths"}
}
_CODES = "|".join(sorted(each.upper() for each in _CURRENCIES if len(each) == 3))
CURRENCY = rf"(?:\b(?:US|CA?|AU?|NZ|HK|S|MX|R)\$|[{SIGNS}]|\b(?:{_CODES})(?![A-Za-z]))"
"""As it stands before an amount."""


def may_be_same(one: Unit, other: Unit) -> bool:
    """Whether two units are one, or one is a sign that the other uses, as $ is of CAD."""
    pairs = ((one.dimension, other.dimension), (other.dimension, one.dimension))
    return one == other or any(own in _SHARED_SIGNS.get(sign, ()) for sign, own in pairs)


def same_amount(one: Decimal, one_unit: Unit | None, other: Decimal, other_unit: Unit | None) -> bool:
    """Whether two amounts are equal. A unit that one side leaves out is taken to be the other's."""
    if one_unit is None or other_unit is None or may_be_same(one_unit, other_unit):
        return one == other
    if one_unit.dimension == other_unit.dimension:
        return one * one_unit.size == other * other_unit.size
    return one == other and {one_unit, other_unit} == {UNITS["pound"], UNITS["lb"]}
