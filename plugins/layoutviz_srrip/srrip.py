"""Static re-reference interval prediction (Jaleel and others, ISCA 2010), with two bits a line and hit priority.

Each line has a prediction of how soon it will be touched again. A new line is expected late, and only a hit makes it
expected soon. So lines that are touched once replace each other, and leave those that have had a hit alone for a while.
"""

from layoutviz.plugin import ReplacementPolicy

_SOON, _LATE, _DISTANT = 0, 2, 3


class Srrip(ReplacementPolicy):
    """Evicts lines that have had no hit first, so that a scan does not flush the lines that are in use."""

    def __init__(self, ways: int) -> None:
        super().__init__(ways)
        self.predictions = [_DISTANT] * ways

    def hit(self, way: int) -> None:
        self.predictions[way] = _SOON

    def fill(self, way: int) -> None:
        self.predictions[way] = _LATE

    def victim(self) -> int:
        if _DISTANT not in self.predictions:  # all lines age until one is
            ageing = _DISTANT - max(self.predictions)
            self.predictions = [prediction + ageing for prediction in self.predictions]
        return self.predictions.index(_DISTANT)
