"""The drawing tools that several pictures share. Nothing here knows a particular picture."""
