"""The lexical peers. Each indexes texts in memory, and gives a function from a question to the best texts' numbers."""

import re
import sys
from collections.abc import Callable
from functools import partial

Search = Callable[[str], list[int]]
QUESTION_WORDS = "what which who when where why how do does did was were should must may can".split()


def by_bm25s(texts: list[str], top: int, backend: str) -> Search:
    if backend == "numpy":
        sys.modules["numba"] = None  # bm25s imports it if it can, which would only slow this start.
    import bm25s
    from bm25s.stopwords import STOPWORDS_EN
    from bm25s.tokenization import Tokenizer
    from Stemmer import Stemmer

    tokenizer = Tokenizer(stemmer=Stemmer("english"), stopwords=[*STOPWORDS_EN, *QUESTION_WORDS])
    index = bm25s.BM25(backend=backend)
    index.index(tokenizer.tokenize(texts, return_as="tuple", show_progress=False), show_progress=False)

    def search(question: str) -> list[int]:
        ids = tokenizer.tokenize([question], update_vocab=False, show_progress=False)
        numbers, scores = index.retrieve(ids, k=top, show_progress=False)
        return numbers[0][scores[0] > 0].tolist()

    return search


def by_tantivy(texts: list[str], top: int) -> Search:
    import tantivy
    from tantivy import Filter

    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (Filter.lowercase(), Filter.stopword("english"), Filter.custom_stopword(QUESTION_WORDS)):
        builder = builder.filter(step)
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("text", tokenizer_name="english", index_option="freq")
    index = tantivy.Index(fields.build())
    index.register_tokenizer("english", builder.filter(Filter.stemmer("english")).build())
    writer = index.writer(heap_size=500_000_000, num_threads=1)  # One segment, so a hit's address is its number.
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    index.reload()
    searcher = index.searcher()
    assert searcher.num_segments == 1

    def search(question: str) -> list[int]:
        query = index.parse_query(re.sub(r"\W+", " ", question.lower()), ["text"])
        return [address.doc for _, address in searcher.search(query, top, count=False).hits]

    return search


ENGINES: dict[str, Callable[[list[str], int], Search]] = {
    "tantivy": by_tantivy,
    "bm25s": partial(by_bm25s, backend="numpy"),
    "bm25s with numba": partial(by_bm25s, backend="numba"),
}
