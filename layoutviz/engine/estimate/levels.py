"""Scales the windows' counts up to the whole trace, and says how far off the misses may be.

A window's first touch of a line is a miss for certain if it evicts another, since its set has then been filled within
the window. One that finds an empty way may have been a hit. Of all first touches, the objects' sizes bound how many
are compulsory. A coherence miss is always certain, since the window has seen the line go.

That holds for LRU. Other policies may settle only after many rounds, so their estimates claim no error.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from layoutviz.engine.estimate.sample import DEVIATIONS, Window, WindowSample, scatter, unseen_share
from layoutviz.engine.machine.counting import levels_to_simulate, simulate, with_never_evicting
from layoutviz.engine.machine.events import CAPACITY, COHERENCE, COMPULSORY, CONFLICT
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.engine.machine.observers.sharing import Handovers, SharingKey, add_handovers
from layoutviz.engine.numpy_helpers import Floats, Ints
from layoutviz.engine.progress import Checkpoint, reach
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES
from layoutviz.engine.streams.runs import in_pieces
from layoutviz.targets.model import CacheLevel

Cause = tuple[int, int, int]  # a site, an object and a class of miss
Key = TypeVar("Key", tuple[int, int], Cause)  # beginning with a site
_LEAST_ERROR = 0.01  # for what all windows overlook
_PHASE_ERROR = 0.05  # more, where the run has phases: their edges are blurred by the length of a window
_BORNE_OUT = 0.15  # the share of a forecast by which the windows may differ from it
_WARM_ENOUGH = 0.05  # the share of the misses that may stay in doubt
_TLB_SHARE = 8  # a TLB warms quickly, and gets this part of the sample

CUT_SHORT_REASON = "only the beginning of the run was traced"
HIDDEN_CODE_REASON = "a branch that depends on a loop's counter was never seen taken, so some work may have been missed"
UNSCOUTED_REASON = "the loops depend on their earlier iterations, so the code may do other work between the samples"
POLICY_REASON = "a policy other than LRU may remember more of the run than a sample sees"
SET_INDEX_REASON = "under a plugin's set index, conflicts between the samples cannot be foreseen"


@dataclass(frozen=True)
class Estimate:
    """The likeliest counts of one level in the whole run, and how sure they are."""

    counts: LevelCounts
    error: int | None  # of the misses, either way; None if it cannot be told
    is_warm: bool  # else the error is mostly a bound on what the windows could not tell
    sure_share: float  # of the misses: those that the run makes for certain
    fewest: Counter[Cause]  # bounds on `counts.by_cause`, which tell whether a finding is sure
    most: Counter[Cause]
    why_no_error: str | None = None


def estimate(
    sample: WindowSample, levels: Sequence[CacheLevel], checkpoint: Checkpoint, *, tlb: bool
) -> list[Estimate]:
    """Simulates the sample's windows, and returns an estimate for each level."""
    windows = sample.windows
    if tlb and (sample.is_even or sample.holds_all(levels[0])):
        windows = [window.shortened(max(sample.size // _TLB_SHARE // len(windows), 1 << 13)) for window in windows]
    by_window = _simulated(windows, sample, levels, checkpoint)
    estimates: list[Estimate] = []
    scales = sample.scales(windows)
    # What arrives at each level, in the run and in each window: the accesses, and then the misses of the level above.
    arriving = sample.trace.length
    arriving_in_windows = np.array([len(window.warming) + len(window.measured) for window in windows])
    shares = np.array([window.weight for window in windows]) / arriving_in_windows
    for depth in range(len(levels)):
        seen = [counts[depth] for counts in by_window]
        touches = np.array([counts.accesses for counts in seen])
        accesses, ceiling = arriving, None
        if (touches != arriving_in_windows).any():  # some of them touch several lines
            accesses = round(arriving * float(shares @ touches / (shares @ arriving_in_windows)))
        elif estimates and estimates[-1].error is not None:
            ceiling = arriving + estimates[-1].error
        estimator = _LevelEstimator(levels[: depth + 1], seen, windows, scales, sample)
        estimates.append(estimator.estimate(accesses, ceiling))
        arriving, arriving_in_windows = estimates[-1].counts.misses, np.array([counts.misses for counts in seen])
    return estimates


def _simulated(
    windows: list[Window], sample: WindowSample, levels: Sequence[CacheLevel], checkpoint: Checkpoint
) -> list[list[LevelCounts]]:
    """Returns the counts of each window, by level."""
    simulated = levels[: levels_to_simulate(levels, sample.holds_all)]

    def owners(addresses: Ints) -> Ints:
        checkpoint()  # each level asks for each piece
        return sample.trace.blame_map.owners(addresses)

    by_window = []
    for number, window in enumerate(windows):
        reach(checkpoint, number / len(windows), "simulated")
        pieces = in_pieces(window.tagged(len(sample.trace.sites), levels[0], thin=sample.thins), CHUNK_ACCESSES)
        counts = simulate(pieces, simulated, owners)
        by_window.append(with_never_evicting(counts, levels, counts[-1].compulsory or 0))
    return by_window


class _LevelEstimator:
    """The windows' counts at one level. Each array has what every window adds to a figure for the whole run."""

    def __init__(
        self,
        chain: Sequence[CacheLevel],
        seen: list[LevelCounts],
        windows: list[Window],
        scales: Floats,
        sample: WindowSample,
    ) -> None:
        """The level is the last in `chain`. `seen` has each window's counts, and `scales` is by window and site."""
        self.level = level = chain[-1]
        self._evicting_levels = [each for each in chain if not sample.holds_all(each)]
        self.sample, self.windows = sample, windows
        self.seen, self.scales = seen, scales
        self.lines = sample.first_touches.lines(level.line)
        self.holds_all = sample.holds_all(level)
        self._room = level.lines * level.copies
        self._held = self._room + sum(above.lines * above.copies * -(-above.line // level.line) for above in chain[:-1])
        self.overlooked = 0.0  # misses that are forecast for the whole run, but not for what the windows stand for
        self.expected_shares = self._nothing()  # of the misses, as far as the forecast explains the windows' scatter
        if not self.holds_all:
            self._compare_with_forecast()
        self.causes = self._scaled([counts.by_cause for counts in seen])
        self.evictions = self._scaled([counts.evictions for counts in seen])
        self.missed, self.evicting = self._by_access(self.causes), self._by_access(self.evictions)
        self.taken = self._by_access({key: count for key, count in self.causes.items() if key[2] == COHERENCE})
        for access, taken in self.taken.items():  # they are as certain as misses that evict
            self.evicting[access] = np.minimum(self.evicting.get(access, 0) + taken, self.missed[access])
        self.firsts = Counter[tuple[int, int]]()  # by site and object, with those that warm, if no window met another's
        self.most_seen = Counter[int]()  # lines of each object in one window
        sites = len(sample.trace.sites)
        self.was_filled = np.zeros(len(windows), bool)  # as many lines warmed it as it holds
        for number, (counts, window) in enumerate(zip(seen, windows, strict=True)):
            lines, scale = Counter[int](), window.weight / (len(window.warming) + len(window.measured))
            for (site, owner, miss_class), count in counts.by_cause.items():
                if miss_class == COMPULSORY:
                    self.firsts[site % sites, owner] += max(round(count * scale), count)
                    lines[owner] += count
            self.most_seen |= lines
            warmed = sum(count for key, count in counts.by_cause.items() if key[0] >= sites and key[2] == COMPULSORY)
            self.was_filled[number] = warmed >= self._room
        self._add_unmet_objects()
        self.touched = Counter[int]()  # at most so many lines of each object
        for (_, owner), count in self.firsts.items():
            self.touched[owner] += count

    def _add_unmet_objects(self) -> None:
        """Blames the lines of an object that no window met on the busiest site that touches it."""
        trace = self.sample.trace
        unmet = {trace.objects[owner].shown_name: owner for owner in self.lines.fewest if owner not in self.most_seen}
        for site in np.argsort(-trace.site_counts, kind="stable").tolist():
            for name in sorted(unmet.keys() & trace.site_shown_objects.get(site, set())):
                owner = unmet.pop(name)
                self.firsts[site, owner] = self.lines.fewest[owner]

    def _scaled(self, counters: list[Counter[Cause]]) -> dict[Cause, Floats]:
        scaled: dict[Cause, Floats] = {}
        for window, counts in enumerate(counters):
            for key, count in counts.items():
                if key[0] < self.scales.shape[1]:  # else it only warmed
                    scaled.setdefault(key, self._nothing())[window] = count * self.scales[window, key[0]]
        return scaled

    def _nothing(self) -> Floats:
        return np.zeros(len(self.windows))

    def _by_access(self, counts: dict[Cause, Floats]) -> dict[tuple[int, int], Floats]:
        """Sums by site and object."""
        sums: dict[tuple[int, int], Floats] = {}
        for (site, owner, _), count in counts.items():
            sums[site, owner] = sums.get((site, owner), 0) + count
        return sums

    def _compulsory(self, owner: int) -> int:
        """Returns the likeliest number of lines of the object that the run touches."""
        likely = max(self.touched[owner], self.lines.fewest[owner])
        if owner not in self.lines.most:
            return likely
        seen_by_all_copies = self.most_seen[owner] if self.level.copies > 1 else 0
        return min(likely, max(self.lines.most[owner], seen_by_all_copies))

    def _comes_back_in_time(self, owner: int) -> bool:
        """Tells whether all that is touched during one sweep over the object fits the level."""
        sweeps = self.touched[owner] / max(self._compulsory(owner), 1)
        return sum(min(self._compulsory(other), count / sweeps) for other, count in self.touched.items()) <= self._room

    def _doubtful(self, site: int, owner: int) -> Floats:
        """Returns the misses that found an empty way, and so might have hit in a warm cache."""
        nothing = self._nothing()
        return self.missed.get((site, owner), nothing) - self.evicting.get((site, owner), nothing)

    def _likeliest(self) -> Counter[Cause]:
        """Returns the run's misses. First touches beyond an object's lines become capacity misses, or hits."""
        stays = {owner: self.holds_all or self._comes_back_in_time(owner) for owner in self.touched}
        causes = Counter({key: round(count.sum()) for key, count in self.causes.items() if key[2] != COMPULSORY})
        unmet = Counter[tuple[int, int]]()  # first touches that lie outside the windows
        for (site, owner), count in self.firsts.items():
            compulsory = round(self._compulsory(owner) * count / self.touched[owner])
            firsts = self.causes.get((site, owner, COMPULSORY), self._nothing())
            fetched = round((firsts - self._doubtful(site, owner) if stays[owner] else firsts).sum())
            causes[site, owner, COMPULSORY] = compulsory
            causes[site, owner, CAPACITY] += max(fetched - compulsory, 0)
            unmet[site, owner] = max(compulsory - round(firsts.sum()), 0)
        # Unless the forecast has more misses there, they take the place of later ones that the windows were scaled to.
        replacing = max(1 - max(self.overlooked, 0) / max(unmet.total(), 1), 0)
        for (site, owner), count in unmet.items():
            causes[site, owner, CAPACITY] -= round(count * replacing)
        return +causes

    def _compare_with_forecast(self) -> None:
        """Corrects the windows for what they overlooked, if they bear the forecast out. Else that adds to the error."""
        profile, sites = self.sample.profile, self.scales.shape[1]
        trait = profile.levels.index(self.level)
        forecast = np.array([window.weight * window.draw.traits[trait] for window in self.windows])
        self.overlooked = profile.total(trait) - float(forecast.sum())
        missed = self._nothing()
        for window, counts in enumerate(self.seen):
            for (site, _, _), count in counts.evictions.items():
                if site < sites:
                    missed[window] += count * self.scales[window, site]
        is_borne_out = abs(missed - forecast).sum() < _BORNE_OUT * forecast.sum()
        if is_borne_out and abs(self.overlooked) < forecast.sum() / 2 and not self.sample.is_even:
            self.scales = self.scales * (1 + self.overlooked / forecast.sum())
            self.overlooked *= _BORNE_OUT
            self.expected_shares = forecast / forecast.sum()

    def _unscouted(self) -> float:
        """Returns the accesses that a phase may have which lies between the windows, where no scout has been."""
        profile = self.sample.profile
        windows = sum(float(window.draw.traits[profile.unscouted_trait]) for window in self.windows)
        return profile.total(profile.unscouted_trait) * unseen_share(windows)

    def _margin(self, counts: dict[Key, Floats]) -> float:
        """Returns how far the sum of the counts may be off by the luck of the draw, of windows and of iterations."""
        miscounted = sum(count.sum() * self.sample.count_errors[key[0]] for key, count in counts.items())
        parts = sum(counts.values(), self._nothing())
        return scatter(self.windows, parts - parts.sum() * self.expected_shares) + DEVIATIONS * float(miscounted)

    def _unevenness(self) -> float:
        """Returns 0 if all windows miss at the same rate, and 1 once a fifth of the misses depart from that."""
        missed = sum(self.missed.values(), self._nothing())
        weights = np.array([window.weight for window in self.windows])
        departing = abs(missed - missed.sum() * weights / weights.sum()).sum()
        return min(5 * float(departing) / max(float(missed.sum()), 1), 1)

    def _forced(self, repeated: int) -> float:
        """Returns the misses that the loop structure proves, if those are most of the `repeated` ones; else 0."""
        forced = 0 if self.holds_all else self.sample.first_touches.forced_misses(self.level.line, self._held)
        return forced if forced - sum(map(self._most_lines, self.touched)) > repeated / 2 else 0

    def _bounds(self, forced: float, ceiling: int | None) -> tuple[float, float, float]:
        """Returns the fewest misses, the most, and the part of the most that is only for unscouted loops."""
        lines_seen = (self.most_seen | self.lines.fewest).total()
        if self.holds_all:
            taken, margin = float(sum(count.sum() for count in self.taken.values())), self._margin(self.taken)
            most_firsts = self.lines.most.total() * self.level.copies
            return lines_seen + max(taken - margin, 0), most_firsts + taken + margin, 0
        trace, overlooked = self.sample.trace, self.overlooked
        certain = sum(count.sum() for count in self.evicting.values())
        possible = sum(count.sum() for count in self.missed.values())
        unmet = int(trace.site_counts[~self.scales.any(axis=0)].sum())  # accesses by sites that no window met
        missing_share = min(certain / trace.length, 1)
        unscouted = self._unscouted()
        fewest = certain - self._margin(self.evicting) - max(-overlooked, 0) - unscouted * missing_share
        most = possible + self._margin(self.missed) + max(overlooked, 0) + unmet
        allowance = unscouted * (1 - missing_share)
        if ceiling is not None:
            most, allowance = min(most, ceiling), min(allowance, max(ceiling - most, 0))
        return max(fewest, lines_seen, forced), most + allowance, allowance

    def _cause_bounds(
        self, likeliest: Counter[Cause], excess: float, *, is_forced: bool
    ) -> tuple[Counter[Cause], Counter[Cause]]:
        """Returns the fewest and the most misses of each cause, where all misses together are as estimated.

        Up to `excess` misses more may have been overlooked. Any access may make its share of those. With
        `is_forced`, the loop structure has proved that the level is too small, so no miss is in doubt.
        """
        trace = self.sample.trace
        nothing = self._nothing()
        fewest, most = Counter[Cause](), Counter[Cause]()
        missed = sum(self.missed.values(), nothing)
        shares = missed / max(missed.sum(), 1)

        def bounds(site: int, counts: Floats) -> tuple[float, float]:
            total = float(counts.sum())
            margin = scatter(self.windows, counts - total * shares) if total else 0
            margin += total * (DEVIATIONS * self.sample.count_errors[site] + _LEAST_ERROR)
            return max(total - margin, 0), total + margin

        for site, owner in self.firsts.keys() | self.missed.keys():
            compulsory, capacity, conflict = (
                (site, owner, miss_class) for miss_class in (COMPULSORY, CAPACITY, CONFLICT)
            )
            share = self.firsts[site, owner] / max(self.touched[owner], 1)
            fewest[compulsory] = round(share * max(self.lines.fewest[owner], self.most_seen[owner]))
            most[compulsory] = round(share * self._most_lines(owner))
            firsts = self.causes.get(compulsory, nothing)
            # After more lines than the level holds, a first touch that misses is no conflict miss.
            sure = firsts if is_forced else (firsts - self._doubtful(site, owner)) * self.was_filled
            low, high = bounds(site, self.causes.get(capacity, nothing))
            fewest[capacity] = round(low + max(bounds(site, sure)[0] - self._most_lines(owner), 0))
            most[capacity] = round(high + max(bounds(site, firsts)[1] - fewest[compulsory], 0))
            low, high = bounds(site, self.causes.get(conflict, nothing))
            unsure = 0 if self.holds_all else max(float((firsts - sure).sum()) - fewest[compulsory], 0)
            overlooked = excess * trace.site_counts[site] / trace.length
            fewest[conflict], most[conflict] = round(low), round(high + unsure + overlooked)
        for (site, owner), count in self.taken.items():
            fewest[site, owner, COHERENCE], most[site, owner, COHERENCE] = map(round, bounds(site, count))
        return fewest & likeliest, most | likeliest

    def _most_lines(self, owner: int) -> int:
        return self.lines.most[owner] * self.level.copies if owner in self.lines.most else self.touched[owner]

    def _why_no_error(self, misses: int, for_unscouted: float) -> str | None:
        trace = self.sample.trace
        if trace.is_cut_short:
            return CUT_SHORT_REASON
        if trace.outline and trace.outline.may_miss_code:
            return HIDDEN_CODE_REASON
        if not self.holds_all and any(level.policy != "lru" for level in self._evicting_levels):
            return POLICY_REASON
        if not self.holds_all and not all(level.is_modular for level in self._evicting_levels):
            return SET_INDEX_REASON
        return UNSCOUTED_REASON if for_unscouted > misses else None

    def estimate(self, accesses: int, ceiling: int | None) -> Estimate:
        """Returns the level's estimate. `ceiling` is the most accesses that may reach it, if that is known."""
        counts = self._counts(accesses)
        misses = counts.misses
        forced = self._forced(misses - (counts.compulsory or 0))
        fewest, most, for_unscouted = self._bounds(forced, ceiling)
        why_no_error = self._why_no_error(misses, for_unscouted)
        least_error = _LEAST_ERROR + (0 if self.holds_all else _PHASE_ERROR * self._unevenness())
        error = round(max(most - misses, misses - fewest, 0) + least_error * misses)
        doubt = sum(self._doubtful(*access).sum() for access in self.missed)
        is_warm = min(doubt, error - least_error * misses) <= _WARM_ENOUGH * misses
        excess = 0 if self.sample.is_even else max(most - misses - doubt, 0)
        bounds = self._cause_bounds(counts.by_cause, excess, is_forced=forced > 0)
        if why_no_error:
            return Estimate(counts, None, is_warm, 0, *bounds, why_no_error)
        return Estimate(counts, error, is_warm, min(fewest / max(misses, 1), 1), *bounds)

    def _counts(self, accesses: int) -> LevelCounts:
        """Returns the likeliest counts. Write-backs keep the proportion to evictions that the windows show."""
        result = LevelCounts(self.level.name).with_causes(self._likeliest())
        result.accesses = max(accesses, result.misses)
        result.evictions = +Counter({key: round(count.sum()) for key, count in self.evictions.items()})
        weighted = list(zip(self.seen, (window.weight for window in self.windows), strict=True))
        evicted = sum(counts.evictions.total() * weight for counts, weight in weighted)
        written = sum((counts.writebacks or 0) * weight for counts, weight in weighted)
        result.writebacks = round(written / evicted * result.evictions.total()) if evicted else 0
        times = [counts.median_reuse_time for counts in self.seen if counts.median_reuse_time]
        result.median_reuse_time = sorted(times)[len(times) // 2] if times else None
        result.sharing = self._sharing()
        if result.coherence:  # most lines then leave by being taken, and not by being evicted
            missed = sum(counts.misses * weight for counts, weight in weighted)
            result.writebacks = round(written / missed * result.misses)
        return result

    def _sharing(self) -> dict[SharingKey, Handovers]:
        sharing: dict[SharingKey, Handovers] = {}
        sites = self.scales.shape[1]
        for window, counts in enumerate(self.seen):
            for key, seen in counts.sharing.items():
                if key.site < sites:  # else it only warmed
                    scaled = seen._replace(misses=round(seen.misses * self.scales[window, key.site]))
                    add_handovers(sharing, key._replace(by_site=key.by_site % sites), scaled)
        return sharing
