// Coalix: the best partition of a set of agents, given the value of every coalition.
//
//   std::vector<double> values{0, 2, 3, 4};
//   coalix::Result best = coalix::solve(coalix::Game::from_table(values));
#pragma once

// IWYU pragma: begin_exports
#include <coalix/auction.hpp>
#include <coalix/batch.hpp>
#include <coalix/cover.hpp>
#include <coalix/error.hpp>
#include <coalix/game.hpp>
#include <coalix/generate.hpp>
#include <coalix/sell.hpp>
#include <coalix/solve.hpp>
#include <coalix/tables.hpp>
// IWYU pragma: end_exports
