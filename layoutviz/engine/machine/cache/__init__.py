"""The inside of a `Machine`: its levels, and what passes between them. Only this package's parent uses it."""
