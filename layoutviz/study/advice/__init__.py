"""Advice: which passes help, and by how much."""

from layoutviz.study.advice.search import AdviceJob, advise
from layoutviz.study.advice.suggestions import Advice, Suggestion

__all__ = ["Advice", "AdviceJob", "Suggestion", "advise"]
