"""The text that the code panes show: source, IR and assembly, and each access's figures for the gutters."""
