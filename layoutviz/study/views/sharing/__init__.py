"""The sharing picture: the lines that pass between cores, and the bytes that each thread uses in them."""
