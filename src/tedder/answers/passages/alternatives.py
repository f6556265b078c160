"""Like sections of several pages, among which a question does not choose."""

from tedder.answers.choices import asking_back
from tedder.core.answer import Answer, Choice
from tedder.search.searcher import Search

FEWEST = 3
MOST_NAMED = 6
CLOSE = 2.5
LEAST_RELEVANCE = -3.0


def ask_which(search: Search) -> Answer | None:
    """As for "How do I restart it?", where five services each have a section "Restarting"."""
    best = search.hits[0]
    if len(best.titles) < 2 or best.scores.get("rerank", 0) < LEAST_RELEVANCE or search.form.plural:
        return None
    alike = (hit for hit in search.hits if hit.titles[1:] == best.titles[1:] and hit.score >= best.score - CLOSE)
    pages = {hit.titles[0]: hit for hit in alike}
    shared = set.intersection(*(hit.all_terms for hit in pages.values()))
    said = {term for word in (*search.question.words, *search.subject.words) for term in word.terms}
    if len(pages) < FEWEST or (best.all_terms - shared) & said:
        return None
    choices = [Choice(each, f"{search.question.text.rstrip('?. ')} for {each}?") for each in list(pages)[:MOST_NAMED]]
    answer = asking_back(f'Several pages have a section "{best.titles[-1]}". Which do you mean?', choices)
    answer.suggestions = [each.question for each in choices]
    return answer
