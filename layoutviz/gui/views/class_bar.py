from layoutviz.gui.views.controls import class_legend as class_legend  # FORWARD
