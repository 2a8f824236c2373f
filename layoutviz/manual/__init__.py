"""The manual and its glossary, read from the pages in docs/."""
