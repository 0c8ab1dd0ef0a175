#include "base/ranks.hpp"

#include <algorithm>

namespace coalix::detail {
namespace {

/// These gather as many bytes as each other, so only their topics tell them apart.
constexpr Digest kOfShares = 1;
constexpr Digest kOfBroadcast = 2;
constexpr Digest kOfLeast = 3;
constexpr Digest kOfPlaces = 4;

}  // namespace

Ranks& Ranks::alone() {
  thread_local Ranks one;
  return one;
}

std::vector<std::uint64_t> Ranks::equal_cuts(std::uint64_t count) const {
  std::vector<std::uint64_t> cuts(size() + 1);
  for (int r = 0; r <= size(); ++r) cuts[r] = count * r / size();
  return cuts;
}

void Ranks::agree(Digest topic) { exchange(nullptr, equal_cuts(0), topic); }

void Ranks::share(const Write& write, const std::function<void(int, Reader&)>& read) {
  const std::string own = bytes_by(write);
  std::vector<std::uint64_t> cuts{0};
  for (const std::uint64_t length : gather(std::uint64_t{own.size()}, kOfShares)) {
    cuts.push_back(cuts.back() + length);
  }
  std::string all(cuts.back(), '\0');
  own.copy(all.data() + cuts[rank()], own.size());
  exchange_items(all.data(), cuts);
  for (int other = 0; other < size(); ++other) {
    Reader reader(std::string_view(all).substr(cuts[other], cuts[other + 1] - cuts[other]));
    if (other != rank()) read(other, reader);
  }
}

std::string Ranks::broadcast(std::string bytes) {
  std::vector<std::uint64_t> cuts(size() + 1,
                                  gather(std::uint64_t{bytes.size()}, kOfBroadcast).front());
  bytes.resize(std::exchange(cuts.front(), 0));
  exchange_items(bytes.data(), cuts);
  return bytes;
}

double Ranks::least(double own) { return std::ranges::min(gather(own, kOfLeast)); }

double Ranks::room(double free, std::uint64_t place) {
  return least(free / static_cast<double>(std::ranges::count(gather(place, kOfPlaces), place)));
}

}  // namespace coalix::detail
