from layoutviz.gui.widgets.controls import ElidedLabel as ElidedLabel  # FORWARD
