"""One stream serves several readers, and a failure anywhere ends them all."""

from itertools import count

import pytest

from layoutviz.engine.parallel import read_together


def test_each_reader_gets_every_item_of_a_stream_that_is_made_once():
    assert read_together(iter(range(100)), [sum, list, next]) == [4950, list(range(100)), 0]


def test_a_reader_that_fails_ends_an_endless_stream():
    with pytest.raises(ZeroDivisionError):
        read_together(count(), [sum, lambda items: [1 / (50 - item) for item in items]])


def test_no_reader_takes_a_failed_stream_for_a_whole_one():
    finished = []
    with pytest.raises(ZeroDivisionError):
        read_together((1 / (50 - item) for item in count()), [lambda items: finished.append(list(items))])
    assert not finished
