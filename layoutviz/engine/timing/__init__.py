"""The model of time: work in the core, beside the time that the misses take. docs/time.md explains it."""
