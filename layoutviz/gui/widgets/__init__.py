"""Widgets and colours that know nothing of any one view."""
