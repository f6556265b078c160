from dataclasses import asdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tedder.tables.storage import pack, unpack
from tedder.tables.table import Field, Table, Units

TEXTS = st.text(st.characters(exclude_categories=())) | st.sampled_from(["@array", "\n", "\0"])


@given(st.lists(st.tuples(TEXTS, st.floats(), st.booleans())), st.dictionaries(TEXTS, st.integers(0, 9)))
def test_a_table_comes_back_as_it_was_packed(rows, constants):
    texts, numbers, fit = ([row[n] for row in rows] for n in range(3))
    order = np.arange(len(rows), dtype=np.int32)
    field = Field("due", "date", order[::-1], texts, np.array(numbers), other_numbers=np.ones(len(rows)), cues=["by"])
    units = Units(texts, order, order + 1, np.array(fit, bool))
    table = Table("bills", "prose", [field], units, ["Bills"], constants, ["Total 3"], "page 2 is torn")
    np.testing.assert_equal(asdict(unpack(pack(table))), asdict(table))
