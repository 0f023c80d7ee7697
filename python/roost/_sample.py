"""Interval search, weighted draws and random graphs."""

from ._graph import Graph, chung_lu, preferential_attachment
from ._sampler import Sampler
from ._search import SearchIndex, search

__all__ = ["Graph", "Sampler", "SearchIndex", "chung_lu", "preferential_attachment", "search"]
