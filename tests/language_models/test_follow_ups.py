import pytest

from tedder.message.follow_ups.rewrite import standalone
from tedder.message.history import Exchange


@pytest.mark.parametrize(
    ("before", "value", "question", "meant"),
    [
        ("How many sold in May 2023?", 4, "And in 2024?", "How many sold in May 2024?"),
        ("How many sold in May 2023?", 4, "what about June 2022", "How many sold in June 2022?"),
        ("How many went to Hotel Avalon in May?", 4, "And to Cafe Rook?", "How many went to Cafe Rook in May?"),
        ("How many orders are there?", 9, "And in Lima?", "How many orders are there in Lima?"),
        ("How much is the rent?", "£9", "What about the deposit?", "How much is the deposit?"),
        ("How much is the rent?", "£9", "When is it due?", "When is the rent due?"),
        ("How much is the rent?", "£9", "And when is it due?", "when is the rent due?"),
        ("Who leads the project?", "Priya Nair", "What is her address?", "What is Priya Nair's address?"),
        ("When was Tomas ill?", "3 May", "Who covered for him?", "Who covered for Tomas?"),
        ("When was Tomas ill?", "3 May", "Where does Ines keep her bike?", None),
        ("How much is the rent?", "£9", "How many ovens are there?", None),
        ("How much is the rent?", "£9", "When does the lease reach its end?", None),
    ],
)
def test_a_follow_up_by_rule(before, value, question, meant):
    assert standalone(question, [Exchange(before, f"{value} [1]")]) == (meant or question)
