from types import SimpleNamespace

import pytest

from tedder.answers.passages.clauses import completed, respective
from tedder.answers.passages.findings import Finding
from tedder.store.passage import Part, Passage


def found(value, sentence):
    return Finding(value, SimpleNamespace(passage=Passage(sentence, None, [Part(0, 1)])), (0, len(sentence)), 0.0)


@pytest.mark.parametrize(
    ("question", "value"), [("Why did sales fall?", "frost, floods and a strike"), ("What hit sales first?", None)]
)
def test_a_reason_runs_to_the_end_of_its_sentence(question, value):
    assert completed(question, found("frost", "Sales fell because of frost, floods and a strike.")) == value


def test_a_reason_that_opens_its_sentence_is_left_alone():
    assert completed("What caused the late harvest?", found("Frost", "Frost caused the late harvest.")) is None


def test_respectively_pairs_figures_with_years():
    sentence = "Rent was $2.5 million and $2.6 million in 2019 and 2018, respectively."
    assert respective("What was the rent in 2018?", found("$2.5 million", sentence)) == "$2.6 million"
