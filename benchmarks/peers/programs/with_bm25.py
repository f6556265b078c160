"""Index a file with plain BM25, stemmed and in memory, and retrieve for each question."""

from engines import ENGINES
from job import SETTING, TOP, answer, pieces

chunks = pieces()
search = ENGINES[SETTING["engine"]]([text for _, text in chunks], min(TOP, len(chunks)))
answer(lambda question: (chunks[number] for number in search(question)))
