"""What surrounds the results: the controller of the open document, menus, docks, saving, and the start page."""
