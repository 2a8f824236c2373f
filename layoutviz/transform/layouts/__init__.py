"""Gives arrays new layouts. Plugins import `layoutviz.plugin.layouts`, not this package.

`pad_rows`, `remap` and `regroup` each take the same steps:

1. `uses` follows the array's address through the module, and says whether all code that sees it can change with it.
2. `places` turns each access's address back into an element and an offset inside that.
3. The transform builds the new address from those.
4. `storage` gives the declarations and allocations their new size.

Every reason to decline is found before the first edit.
"""
