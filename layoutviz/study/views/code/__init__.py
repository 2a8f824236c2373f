"""Source, IR and assembly."""
