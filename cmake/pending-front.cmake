# Sources that have yet to move into their folders' lists.
