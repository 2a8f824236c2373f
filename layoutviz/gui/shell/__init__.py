"""What surrounds the results: menus, docks, the start page, lessons, and keeping the user's work."""
