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
dollars 1 $ usd dollar | euros 1 € eur euro | pounds 1 £ gbp pound pfund | yen 1 ¥ jpy yen | francs 1 chf franc franken
cents 1 cent pence | share 1 % percent prozent | celsius 1 °c celsius | fahrenheit 1 °f fahrenheit
mph 1 mph | kph 1 kph km/h | before 1 bc bce | after 1 ad ce
"""
UNITS = {
    name + plural: Unit(dimension, Decimal(size))
    for dimension, size, *names in map(str.split, _TABLE.strip().replace("|", "\n").splitlines())
    for name in names
    for plural in ("", "s")[: 1 + (len(name) > 1)]
}


def same_amount(one: Decimal, one_unit: Unit | None, other: Decimal, other_unit: Unit | None) -> bool:
    """Whether two amounts are equal. A unit that one side leaves out is taken to be the other's."""
    if one_unit is None or other_unit is None or one_unit == other_unit:
        return one == other
    if one_unit.dimension == other_unit.dimension:
        return one * one_unit.size == other * other_unit.size
    return one == other and {one_unit, other_unit} == {UNITS["pound"], UNITS["lb"]}
