"""The search index that actions update."""
