"""What each picture is drawn from, as plain data."""
