"""The list of plugins, for people."""

from __future__ import annotations

from layoutviz.folders import user_folder
from layoutviz.pipeline.options import spelt
from layoutviz.plugin import API_VERSION
from layoutviz.plugin.discovery import PluginInfo


def plugins_text(plugins: list[PluginInfo]) -> str:
    lines = []
    for plugin in plugins:
        origin = f"{plugin.kind}; " * (plugin.kind != "pass") + f"{plugin.origin} {plugin.version}".strip()
        lines.append(
            f"{plugin.name} ({origin}): {f'ERROR {plugin.failure.message}' if plugin.failure else plugin.summary}"
        )
        lines += [f"  {line}" for line in plugin.failure.traceback.splitlines()] if plugin.failure else []
        for option in plugin.options:
            lines.append(f"    {option.name}={spelt(option.default)}  ({option.accepts})")
            lines += [f"        {option.help}"] * bool(option.help)
    return "\n".join([*lines, "", f"Plugin API {API_VERSION}. Your plugin folder is {user_folder('plugins')}"])
