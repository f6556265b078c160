"""Index a file with LangChain and Chroma, in memory, and retrieve for each question."""

from chromadb.config import Settings
from job import SETTING, TOP, answer, pages, pieces
from langchain_chroma import Chroma
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_text_splitters import RecursiveCharacterTextSplitter
from minilm import MiniLM

BATCH = 5000  # Chroma refuses many more at once.
model = MiniLM(SETTING["model"], SETTING["bits"])


class Embedder(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return model.embed(texts)

    def embed_query(self, text: str) -> list[float]:
        return model.embed_one(text)


size = SETTING.get("size")
chunks = [Document(text, metadata={"page": page}) for page, text in (pages() if size else pieces())]
if size:
    chunks = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=SETTING["overlap"]).split_documents(chunks)
store = Chroma(embedding_function=Embedder(), client_settings=Settings(anonymized_telemetry=False))
for start in range(0, len(chunks), BATCH):
    store.add_documents(chunks[start : start + BATCH])
answer(lambda question: ((hit.metadata["page"], hit.page_content) for hit in store.similarity_search(question, TOP)))
