"""Gives cache levels the code of the policies and set indices that they name, and tries that code out first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

import numpy as np

from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.policies import PluginPolicy
from layoutviz.errors import InputError, LayoutvizError, PluginError, UsageError, unknown
from layoutviz.hosting.places import Kind
from layoutviz.plugin.loading import FoundPlugin
from layoutviz.targets.model import MODULO, POLICIES, CacheLevel, Target
from layoutviz.targets.plugin_code import PluginCode

BUILT_IN: dict[Kind, tuple[str, ...]] = {"policy": tuple(POLICIES), "set index": (MODULO,)}
_TRIAL_TOUCHES = 300  # besides those that fill the set


class Plugins(Protocol):
    """The plugins at hand. `discovery.Registry` provides them."""

    def of_kind(self, kind: Kind) -> list[FoundPlugin]: ...


def runnable_target(target: Target, plugins: Plugins) -> Target:
    """Returns the target with `runnable_levels` as its caches."""
    if not any(level.has_plugins for level in target.caches):
        return target
    return replace(target, caches=runnable_levels(target.caches, plugins))


def runnable_levels(levels: Sequence[CacheLevel], plugins: Plugins) -> tuple[CacheLevel, ...]:
    """Returns the levels with their plugins' code. Raises `LayoutvizError` for one that is unknown or fails."""
    runnable = []
    for level in levels:
        if level.has_plugin_policy:
            plugin = _find(plugins, "policy", level.policy, level)
            level = replace(level, policy_code=_tried(plugin, level))
        if not level.is_modular:
            plugin = _find(plugins, "set index", level.set_index, level)
            level = replace(level, set_index_code=_tried(plugin, level))
        runnable.append(level)
    return tuple(runnable)


def _error_about(level: CacheLevel, cause: str) -> LayoutvizError:
    if level.stated_at:
        return InputError(cause, *level.stated_at)
    return UsageError(f"cache '{level.description}': {cause}")


def _find(plugins: Plugins, kind: Kind, name: str, level: CacheLevel) -> FoundPlugin:
    candidates = plugins.of_kind(kind)
    for plugin in candidates:
        if plugin.name.lower() == name:
            return plugin
    if kind == "policy" and any(plugin.name.lower() == name for plugin in plugins.of_kind("set index")):
        how = f'set_index = "{name}"' if level.stated_at else replace(level, policy="lru", set_index=name).description
        raise _error_about(level, f"{name} is a set index, not a policy; write {how}")
    cause = unknown(kind, name, [*BUILT_IN[kind], *(plugin.name for plugin in candidates)])
    broken_files = [plugin for plugin in plugins.of_kind("pass") if plugin.is_whole_file]
    if broken_files:  # it may well be in there
        blamed = PluginError(f"unknown {kind} '{name}', and {broken_files[0].error}")
        blamed.traceback = getattr(broken_files[0].error, "traceback", "")
        raise blamed
    raise _error_about(level, cause)


@lru_cache(64)
def _tried_once(plugin: FoundPlugin, level: CacheLevel) -> PluginCode:
    code = PluginCode(plugin.load()[0], plugin.running)
    if plugin.kind == "policy":
        _try_policy(level, code)
    else:
        _try_set_index(level, code)
    return code


def _tried(plugin: FoundPlugin, level: CacheLevel) -> PluginCode:
    """Returns the plugin's code, if it takes this level and gives the same answers twice."""
    try:
        return _tried_once(plugin, level)
    except InputError as error:
        raise _error_about(level, f"{plugin.title} does not suit {level.name}: {error.cause}") from None


def _try_policy(level: CacheLevel, code: PluginCode) -> None:
    """Runs one set alone, and then beside a busy one. State outside `self` would make figures differ between runs."""
    two_sets = CacheLevel(level.name, 2 * level.ways, level.ways, 1, level.policy, policy_code=code)
    tags = np.random.default_rng(0).integers(0, 2 * level.ways, (_TRIAL_TOUCHES, 2))
    tags = np.concatenate([np.arange(level.ways).repeat(2).reshape(-1, 2), tags])
    lines = np.asarray(2 * tags + [0, 1], np.int64)  # a column for each set
    alone = PluginPolicy(two_sets).access(lines[:, 0])
    together = PluginPolicy(two_sets).access(lines.ravel())
    if not np.array_equal(alone.victims, together.victims[together.missed % 2 == 0]):
        with code.running():
            raise ValueError("the same touches gave other victims; keep all state in self, and seed anything random")


def _try_set_index(level: CacheLevel, code: PluginCode) -> None:
    level = replace(level, set_index_code=code)
    lines = np.random.default_rng(0).integers(0, 1 << 40, _TRIAL_TOUCHES)
    if not np.array_equal(set_of(lines, level)[::-2], set_of(lines[::-2], level)):
        with code.running():
            raise ValueError("a line got two different sets; its set must depend on nothing but that line")
