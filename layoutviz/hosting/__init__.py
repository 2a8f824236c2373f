"""Where plugins lie, and how processes survive them. Nothing here imports a plugin, or anything heavy."""
