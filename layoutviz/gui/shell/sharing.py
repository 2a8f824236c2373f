from layoutviz.gui.shell.saving import ask_for_path as ask_for_path  # FORWARD
