"""What stands behind `layoutviz.plugin.layouts`. Plugins import that module, not this package."""
