"""Computes what each picture shows, as plain data. The module of the same name in `gui/views` draws it."""
