#include "sparse/survivors.hpp"

#include <algorithm>
#include <utility>

#include "base/memory.hpp"
#include "base/parallel.hpp"

namespace coalix::detail {
namespace {

using CandidateRun = std::span<const Candidate>;

/// So many survivors are worth a thread.
constexpr std::size_t kPiece = 1 << 13;

double share_of(const Candidate& candidate) {
  return Survivor{candidate.coalition, candidate.loss}.share();
}

BySize<double> least_losses(const Selection& selection) {
  BySize<double> least = for_every_size(kInfinity);
  for (const CandidateRun run : selection.runs) {
    if (!run.empty()) least[size_of(run.front().coalition)] = run.front().loss;
  }
  return least;
}

/// Rising shares that cut the selection into pieces of about equal length, and enclose it.
std::vector<double> dividers(const Selection& selection) {
  constexpr std::size_t kProbesPerPiece = 16;
  std::vector<double> probes;
  for (const CandidateRun run : selection.runs) {
    for (std::size_t i = 0; i < run.size(); i += kPiece / kProbesPerPiece) {
      probes.push_back(share_of(run[i]));
    }
  }
  std::ranges::sort(probes);
  std::vector<double> shares{-kInfinity};
  for (std::size_t i = kProbesPerPiece; i < probes.size(); i += kProbesPerPiece) {
    shares.push_back(probes[i]);
  }
  shares.push_back(kInfinity);
  return shares;
}

/// Writes the options with shares from `low` up to `high` to their places. Each run is in order
/// already, and ties go to the smaller coalition.
void merge_piece(const Selection& selection, double low, double high, Survivor* options) {
  std::vector<CandidateRun> runs;
  std::vector<double> fronts;
  for (const CandidateRun run : selection.runs) {
    const CandidateRun piece(std::ranges::lower_bound(run, low, {}, share_of),
                             std::ranges::lower_bound(run, high, {}, share_of));
    options += piece.begin() - run.begin();
    if (piece.empty()) continue;
    runs.push_back(piece);
    fronts.push_back(share_of(piece.front()));
  }
  while (!runs.empty()) {
    const auto least = std::ranges::min_element(fronts) - fronts.begin();
    CandidateRun& run = runs[least];
    *options++ = {run.front().coalition, run.front().loss};
    run = run.subspan(1);
    if (run.empty()) {
      runs.erase(runs.begin() + least);
      fronts.erase(fronts.begin() + least);
    } else {
      fronts[least] = share_of(run.front());
    }
  }
}

}  // namespace

Survivors::Survivors(const PricedColumns& priced, const Selection& selection, int threads)
    : agents(priced.agents),
      gauge(priced.gauge),
      sizes(least_losses(selection), agents, priced.coalitions),
      look_up(priced.shortlist.candidates.data(), selection.count),
      without(agents, boost::dynamic_bitset<>(selection.count).set()),
      storage_(allocate_host<Survivor>(selection.count + 1)) {
  options = {storage_.get(), selection.count};
  if (selection.count < kPiece) threads = 1;
  const std::vector<double> shares = dividers(selection);
  parallel_for(shares.size(), threads, [&](std::uint64_t i) {
    if (i > 0) {
      merge_piece(selection, shares[i - 1], shares[i], storage_.get());
      return;
    }
    for (const CandidateRun run : selection.runs) look_up.add(run);
  });
  // Pieces are whole words of the bitsets, so threads do not meet.
  parallel_for(options.size() / kPiece + 1, threads, [&](std::uint64_t piece) {
    for (std::size_t i = piece * kPiece; i < std::min(options.size(), (piece + 1) * kPiece); ++i) {
      for (Mask rest = options[i].members; rest != 0; rest &= rest - 1) {
        without[lowest_agent(rest)].reset(i);
      }
    }
  });
}

}  // namespace coalix::detail
