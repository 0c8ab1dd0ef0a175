# Sources that have yet to move into their folders' lists.
target_sources(coalix_generators PRIVATE generators/auctions.cpp)
