from layoutviz.gui.widgets.item_views import PlainTable as PlainTable  # FORWARD
