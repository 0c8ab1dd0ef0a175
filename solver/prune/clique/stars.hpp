// Cuts for pair weights. An agent who is with k others puts their k(k − 1)/2 pairs together. So for
// any others, her shares with them less their shares with each other come to 1 at most. With two
// others that is the triangle inequality, and with more it is a 2-partition inequality (Grötschel
// and Wakabayashi, 1990). We call it a star.
#pragma once

#include "model/dice.hpp"
#include "prune/clique/relaxation.hpp"

namespace coalix::detail {

/// Adds stars around one agent that the shares break. Each is grown greedily from another of up to
/// `tries` agents. Returns how many shares it read.
std::size_t add_stars(CliqueRelaxation& relaxation, int agents, int centre, int tries, Dice& dice);

}  // namespace coalix::detail
