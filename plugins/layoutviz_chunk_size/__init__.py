"""Sets the chunk size of parallel loops."""

from layoutviz_chunk_size.chunk_size import ChunkSize

__all__ = ["ChunkSize"]
