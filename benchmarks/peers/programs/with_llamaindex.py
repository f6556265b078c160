"""Index a file with LlamaIndex, in memory, and retrieve for each question."""

from job import SETTING, TOP, answer, pages, pieces
from llama_index.core import Document, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import TextNode
from minilm import MiniLM

model = MiniLM(SETTING["model"], SETTING["bits"])


class Embedder(BaseEmbedding):
    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return model.embed(texts)

    def _get_text_embedding(self, text: str) -> list[float]:
        return model.embed_one(text)

    def _get_query_embedding(self, query: str) -> list[float]:
        return model.embed_one(query)

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return model.embed_one(query)


size = SETTING.get("size")
kind = Document if size else TextNode
nodes = [
    kind(text=text, metadata={"page": page}, excluded_embed_metadata_keys=["page"], excluded_llm_metadata_keys=["page"])
    for page, text in (pages() if size else pieces())
]
if size:
    nodes = SentenceSplitter(chunk_size=size, chunk_overlap=SETTING["overlap"]).get_nodes_from_documents(nodes)
retriever = VectorStoreIndex(nodes, embed_model=Embedder(embed_batch_size=2048)).as_retriever(similarity_top_k=TOP)
answer(lambda question: ((hit.metadata["page"], hit.text) for hit in retriever.retrieve(question)))
