"""Source, IR and assembly, with figures in the gutter."""
