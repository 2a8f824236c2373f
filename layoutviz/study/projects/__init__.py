"""Projects: a study and its view in one file, with copies of the files that it reads."""
