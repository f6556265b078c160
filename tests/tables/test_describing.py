import numpy as np
import pytest

from tedder.query.description import describe
from tedder.query.tree import Aggregate, Order, Query
from tedder.tables.table import Table, Units


@pytest.mark.parametrize("place", ["2nd", "3rd", "4th", "11th", "12th", "21st", "22nd", "23rd", "113th"])
def test_a_place_has_its_english_ending(place):
    none = np.zeros(0, np.int32)
    table = Table("hires", "table", [], Units([], none, none, none.astype(bool)))
    query = Query((Aggregate("count"),), order=Order(descending=True, skip=int(place[:-2]) - 1))
    assert f" {place} last " in describe(table, query)
