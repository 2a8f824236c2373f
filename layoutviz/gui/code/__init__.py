"""The panes that show source, IR and assembly, with each line's figures in a gutter."""
