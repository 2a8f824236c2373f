"""Passes through the banks of local memory."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, ramps, run_heads, stable_order
from layoutviz.targets.gpu import Banks


@dataclass(frozen=True)
class Words:
    """Parallel arrays: each word that some lane asks for. A request takes its phases one after another."""

    request: Ints
    phase: Ints
    lane: Ints
    word: Ints  # the address over the bank's width; its bank is this modulo their number


def words_asked(
    request: Ints, lane: Ints, address: Ints, size: Ints, width: int, is_store: bool, banks: Banks
) -> Words:
    """An access longer than `width`, the most that one instruction moves, is several in a row."""
    rule = banks.phases_for(width, is_store)
    phase = np.array(rule.of_lane).take(lane)
    if rule.pairs_join and not is_store:
        phase >>= _paired(request, lane, address, len(rule.of_lane))
    if size.max() > width:
        parts = -(-size // width)
        part = ramps(parts)
        request, lane, address, size, phase = (np.repeat(own, parts) for own in (request, lane, address, size, phase))
        address, size = address + part * width, np.minimum(size - part * width, width)
        phase += part * (max(rule.of_lane) + 1)
    first = address // banks.word
    counts = (address + size - 1) // banks.word - first + 1
    if counts.max() == 1:
        return Words(request, phase, lane, first)
    request, phase, lane, first = (np.repeat(own, counts) for own in (request, phase, lane, first))
    return Words(request, phase, lane, first + ramps(counts))


def _paired(request: Ints, lane: Ints, address: Ints, lanes: int) -> Ints:
    """1 for the accesses of requests in which all active lanes pair up."""
    row = np.cumsum(run_heads(request)) - 1
    table = np.full((int(row[-1]) + 1, lanes + 3), -1)
    table[row, lane] = address
    pairs_up = np.zeros(len(table), bool)
    for distance in (1, 2):
        partner = table[row, lane ^ distance]
        pairs_up |= np.bincount(row, (partner != address) & (partner >= 0), len(table)) == 0
    return pairs_up.take(row).astype(np.int64)


@dataclass(frozen=True)
class Passes:
    """For each request that asked for a word."""

    request: Ints
    wavefronts: Ints
    ideal: Ints  # if each phase's words were spread evenly over the banks
    degree: Ints  # the most words that one phase asks of one bank


def passes(words: Words, is_store: bool, banks: Banks) -> Passes:
    """A phase takes as many passes as the most distinct words that it asks of one bank."""
    phases, lowest = int(words.phase.max()) + 1, int(words.word.min()) // banks.count * banks.count
    span = int(words.word.max()) - lowest + 1
    keys = (words.request * phases + words.phase) * span + (words.word - lowest)
    keys = keys.take(stable_order(keys))
    if banks.stores_broadcast or not is_store:
        keys = keys[run_heads(keys)]
    turn, word = np.divmod(keys, span)
    heads = run_heads(turn)
    row, turns = np.cumsum(heads) - 1, int(np.count_nonzero(heads))
    loads = np.bincount(row * banks.count + word % banks.count, minlength=turns * banks.count).reshape(turns, -1)
    most, request = loads.max(axis=1), turn[heads] // phases
    starts = np.flatnonzero(run_heads(request))
    fewest = -(-np.bincount(row) // banks.count)
    return Passes(
        request[starts],
        np.add.reduceat(most, starts),
        np.add.reduceat(fewest, starts),
        np.maximum.reduceat(most, starts),
    )
