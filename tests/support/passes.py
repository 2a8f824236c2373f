"""Runs the installed passes on a stage."""

from layoutviz.pipeline import run
from layoutviz.plugin.discovery import Registry


def run_pass(text, stage):
    return run.run_pass(text, stage, Registry())


def suggestions(name, stage):
    return run.suggestions(name, stage, Registry())
