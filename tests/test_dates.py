from hypothesis import given, settings
from hypothesis import strategies as st

from tedder.text.date_codes import DATE, dates_in, with_date_codes

MONTHS = """jan January Januar feb Febr. february Februar Mar March mär MÄRZ marz apr April May mai jun June Juni jul
    July Juli aug August sep Sept. september. Oct okt October nov November dec Dez. Dezember""".split()
PIECES = ["3", "04", "21st", "5.", "2024", "1999,", "12/03/24", "2024-03-05", "1.2.3", "of", "on", "123456", "7th"]


@settings(max_examples=1000)
@given(
    st.lists(st.tuples(st.sampled_from(MONTHS) | st.sampled_from(PIECES), st.sampled_from([*"    -/.\n", ", ", ""])))
)
def test_looking_around_hints_finds_what_a_full_search_finds(pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    assert list(dates_in(text)) == DATE.findall(text)


def test_each_date_is_coded_once_with_and_without_its_year():
    text = "Due 5 March 2024, that is 2024-03-05."
    assert with_date_codes(text) == f"{text} 20240305 00000305"
