#include "sparse/unit_dp.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <ranges>

namespace coalix::detail {
namespace {

constexpr double kSecondsPerTry = 3e-9;
constexpr double kSecondsPerWay = 6e-8;
constexpr double kTriesPerPoll = 1e5;

/// With its place in the index, and room to grow.
constexpr double kBytesPerWay = 160;

constexpr double kReachGrowth = 1.6;

using UnitWord = std::uint64_t;
constexpr int kUnitWordBits = 64;

/// A row's units within a word. They start from a bias, so that one too many sets the guard bit
/// above them. A row that cannot have too many is counted only up to its least.
struct UnitField {
  int row;
  int cap;
  bool saturates;
  int shift;

  [[nodiscard]] int width() const { return std::bit_width(static_cast<unsigned>(cap)); }
  [[nodiscard]] UnitWord guard() const { return bit(shift + width()); }
  [[nodiscard]] UnitWord bias() const { return bit(width()) - 1 - cap; }
  [[nodiscard]] int units_in(UnitWord word) const {
    return static_cast<int>((word >> shift & first_agents(width() + 1)) - bias());
  }
};

/// Which rows are bidders, and where the others lie in a word.
struct UnitLayout {
  explicit UnitLayout(const SetProblem& problem) : field_of(problem.size(), -1) {
    const auto demands =
        problem.demands_of(std::views::iota(std::size_t{0}, problem.columns.size()));
    std::vector<bool> is_shared(problem.size());
    for (const Column column : problem.columns.all()) {
      const int bidder = *std::ranges::find_if(column.members | std::views::reverse, [&](int row) {
        return problem.rows[row].is_single();
      });
      bidder_of.push_back(bidder);
      for (const int row : column.members) {
        if (row != bidder) is_shared[row] = true;
      }
    }
    for (int i = 0; i < problem.size() && bits <= kUnitWordBits; ++i) {
      const Row& row = problem.rows[i];
      if (!is_shared[i]) continue;
      const bool saturates = !row.is_single() && demands[i] <= row.most && row.spare == 0;
      const int most = static_cast<int>(std::min<double>(row.most, demands[i]));
      field_of[i] = static_cast<int>(fields.size());
      bits += fields.emplace_back(i, saturates ? row.least : most, saturates, bits).width() + 1;
    }
  }

  /// For each column, and for each row.
  std::vector<int> bidder_of;
  std::vector<int> field_of;
  std::vector<UnitField> fields;
  int bits = 0;
};

/// One of a bidder's columns, or her taking none.
struct UnitOption {
  /// What it adds to leaving all unused, and how much less that is at the prices than her best.
  Sum gain;
  double loss;
  UnitWord units;
  std::optional<std::size_t> column;
};

/// Options of the bidders so far.
struct UnitWay {
  Sum gain;
  double loss = 0;
  UnitWord word = 0;
  const UnitOption* option = nullptr;
  std::uint32_t before = 0;
};

class UnitDp {
 public:
  UnitDp(const ScaledProblem& problem, const Relaxation& root, double most_bytes, Context& context,
         Incumbents& incumbents)
      : problem_(problem),
        rows_(root.rows),
        most_bytes_(std::min(most_bytes, 0x1p38)),
        context_(context),
        incumbents_(incumbents),
        layout_(problem.original) {
    for (const Row& row : rows_) total_ += Sum(row.spare).times(row.most);
    for (const UnitField& field : layout_.fields) {
      const double premium = root.duals.premium(field.row);
      premiums_.push_back(field.saturates ? std::min(0.0, premium) : premium);
      total_ += Sum(premiums_.back()).times(favoured(field, premiums_.back()));
      size_ += std::abs(premiums_.back()) * rows_[field.row].most;
      empty_ |= field.bias() << field.shift;
      guards_ |= field.guard();
      if (!field.saturates) hard_guards_ |= field.guard();
    }
    list_options();
  }

  void run() {
    for (double reach = first_reach();; reach = std::max(kReachGrowth * reach, least_dropped_)) {
      const double limit = std::min(reach, gap());
      sweep(limit + noise(limit));
      if (gap() <= limit || least_dropped_ == kInfinity) return;
      incumbents_.bound_by(problem_.unscaled_above((total_ - Sum(limit)).rounded_up()));
    }
  }

 private:
  [[nodiscard]] int favoured(const UnitField& field, double premium) const {
    return premium > 0 ? field.cap : rows_[field.row].least;
  }

  /// A loss of about this much is off by less.
  [[nodiscard]] double noise(double loss) const {
    return 0x1p-50 * (size_ + std::abs(loss)) * static_cast<double>(rows_.size() + 4);
  }

  /// What loses more is not wanted.
  [[nodiscard]] double gap() const {
    const std::optional<Sum> cutoff = incumbents_.cutoff();
    return cutoff ? (total_ - problem_.scaled(*cutoff)).rounded_up() : kInfinity;
  }

  [[nodiscard]] double first_reach() const {
    std::vector<double> losses;
    for (const std::vector<UnitOption>& options : bidders_) {
      for (const UnitOption& option : options) losses.push_back(option.loss);
    }
    if (losses.size() <= 4 * bidders_.size()) return 0;
    const auto typical = losses.begin() + 4 * std::ssize(bidders_);
    std::ranges::nth_element(losses, typical);
    return *typical;
  }

  /// For now its loss is minus its gain at the prices.
  UnitOption option_for(std::size_t j) {
    const Column column = problem_.original.columns[j];
    UnitOption option{Sum(problem_.value(j)), 0, 0, j};
    double price = 0;
    for (std::size_t k = 0; const int row : column.members) {
      const int count = column.count(k++);
      option.gain -= Sum(rows_[row].spare).times(count);
      if (layout_.field_of[row] < 0) continue;
      const UnitField& field = layout_.fields[layout_.field_of[row]];
      const int counted = std::min(count, field.cap);
      option.units += UnitWord(counted) << field.shift;
      price += premiums_[layout_.field_of[row]] * counted;
    }
    option.loss = price - option.gain.rounded();
    return option;
  }

  void list_options() {
    bidders_.resize(rows_.size());
    for (std::size_t j = 0; const int row : layout_.bidder_of) {
      bidders_[row].push_back(option_for(j++));
    }
    for (std::size_t row = 0; std::vector<UnitOption>& options : bidders_) {
      const bool is_needed = rows_[row].least > 0 && layout_.field_of[row] < 0;
      ++row;
      is_stuck_ = is_stuck_ || (is_needed && options.empty());
      if (options.empty()) continue;
      if (!is_needed) options.push_back({{}, 0, 0, {}});
      std::ranges::stable_sort(options, {}, &UnitOption::loss);
      const double least = options.front().loss;
      for (UnitOption& option : options) option.loss -= least;
      total_ += -least;
      size_ += std::abs(least);
    }
    std::erase_if(bidders_, [](const auto& options) { return options.empty(); });
  }

  /// For each bidder and each field, the most units that those after her can add.
  [[nodiscard]] std::vector<std::int64_t> units_to_come(double limit) const {
    const std::size_t width = layout_.fields.size();
    std::vector<std::int64_t> units(bidders_.size() * width);
    for (std::size_t b = bidders_.size(); b-- > 1;) {
      for (std::size_t f = 0; f < width; ++f) {
        int most = 0;
        for (const UnitOption& option : bidders_[b]) {
          if (option.loss > limit) break;
          most = std::max(most, layout_.fields[f].units_in(empty_ + option.units));
        }
        units[(b - 1) * width + f] = units[b * width + f] + most;
      }
    }
    return units;
  }

  /// The least that the rows will lose by missing their favoured ends. It is infinite if one stays
  /// short of its least.
  [[nodiscard]] double loss_to_come(UnitWord word, const std::int64_t* units_to_come) const {
    double loss = 0;
    for (std::size_t f = 0; const UnitField& field : layout_.fields) {
      const int used = field.units_in(word);
      const std::int64_t most = used + units_to_come[f];
      const double premium = premiums_[f++];
      if (most < rows_[field.row].least) return kInfinity;
      const std::int64_t missed = favoured(field, premium) - (premium > 0 ? most : used);
      loss += std::max(0.0, premium * static_cast<double>(missed));
    }
    return loss;
  }

  void saturate(UnitWay& way) const {
    for (std::size_t f = 0; const UnitField& field : layout_.fields) {
      const int surplus = std::max(0, field.units_in(way.word) - field.cap);
      way.word -= UnitWord(surplus) << field.shift;
      way.loss -= premiums_[f++] * surplus;
    }
  }

  /// Among the best ways to its word.
  void keep(const UnitWay& way) {
    auto& heap = heaps_[way.word];
    const auto gain = [this](std::uint32_t i) { return ways_[i].gain; };
    if (heap.size() < incumbents_.top()) {
      heap.push_back(static_cast<std::uint32_t>(ways_.size()));
      ways_.push_back(way);
    } else if (way.gain > gain(heap.front())) {
      std::ranges::pop_heap(heap, std::greater(), gain);
      ways_[heap.back()] = way;
    } else {
      return;
    }
    std::ranges::push_heap(heap, std::greater(), gain);
  }

  /// Goes on from one way by each of a bidder's options. Returns how many it has tried.
  int extend(std::uint32_t from, std::span<const UnitOption> options,
             const std::int64_t* units_to_come, double limit) {
    const UnitWay way = ways_[from];
    int tries = 0;
    for (const UnitOption& option : options) {
      if (way.loss + option.loss > limit) {
        least_dropped_ = std::min(least_dropped_, way.loss + option.loss);
        break;
      }
      ++tries;
      UnitWay next{way.gain, way.loss + option.loss, way.word + option.units, &option, from};
      if ((next.word & hard_guards_) != 0) continue;
      if ((next.word & guards_) != 0) saturate(next);
      const double loss = next.loss + loss_to_come(next.word, units_to_come);
      if (loss > limit) {
        least_dropped_ = std::min(least_dropped_, loss);
        continue;
      }
      next.gain += option.gain;
      keep(next);
    }
    return tries;
  }

  /// Offers the best of the solutions that lose no more.
  void sweep(double limit) {
    least_dropped_ = kInfinity;
    if (is_stuck_) return;
    for (const std::vector<UnitOption>& options : bidders_) {
      const auto beyond = std::ranges::upper_bound(options, limit, {}, &UnitOption::loss);
      if (beyond != options.end()) least_dropped_ = std::min(least_dropped_, beyond->loss);
    }
    const std::vector<std::int64_t> to_come = units_to_come(limit);
    ways_.assign(1, {.gain = {}, .word = empty_});
    std::uint32_t begin = 0;
    for (std::size_t b = 0; b < bidders_.size(); ++b) {
      heaps_.clear();
      const auto end = static_cast<std::uint32_t>(ways_.size());
      while (begin < end) {
        const std::size_t known = ways_.size();
        double tries = 0;
        for (; begin < end && tries < kTriesPerPoll; ++begin) {
          tries +=
              1 + extend(begin, bidders_[b], to_come.data() + b * layout_.fields.size(), limit);
        }
        if (kBytesPerWay * static_cast<double>(ways_.size()) > most_bytes_) {
          throw OutOfMemory("the vectors of units outgrow the memory");
        }
        context_.spend({kSecondsPerTry * tries * static_cast<double>(1 + layout_.fields.size()) +
                        kSecondsPerWay * static_cast<double>(ways_.size() - known)});
      }
    }
    offer(std::span(ways_).subspan(begin));
  }

  void offer(std::span<UnitWay> ends) {
    const std::span best = ends.first(std::min(ends.size(), incumbents_.top()));
    std::ranges::partial_sort(ends, best.end(), std::greater(), &UnitWay::gain);
    for (const UnitWay& end : best) {
      std::vector<std::size_t> chosen;
      for (const UnitWay* way = &end; way->option != nullptr; way = &ways_[way->before]) {
        if (const auto column = way->option->column) chosen.push_back(*column);
      }
      if (auto solution = problem_.original.solution_of(chosen)) {
        incumbents_.offer(*std::move(solution));
      }
    }
  }

  const ScaledProblem& problem_;
  std::span<const Row> rows_;
  double most_bytes_;
  Context& context_;
  Incumbents& incumbents_;
  UnitLayout layout_;
  /// For each field.
  std::vector<double> premiums_;
  UnitWord empty_ = 0;
  UnitWord guards_ = 0;
  UnitWord hard_guards_ = 0;
  /// Each one's options, with the least loss first.
  std::vector<std::vector<UnitOption>> bidders_;
  /// Whether a row that needs a column has none.
  bool is_stuck_ = false;
  /// A solution is worth this less its losses, whose terms add up to about this size.
  Sum total_;
  double size_ = 0;
  /// Those for one bidder lie together. Those of the last to each word are a heap, worst first.
  std::vector<UnitWay> ways_;
  boost::unordered_flat_map<UnitWord, boost::container::small_vector<std::uint32_t, 2>> heaps_;
  double least_dropped_ = kInfinity;
};

}  // namespace

std::optional<double> unit_vectors(const SetProblem& problem) {
  const UnitLayout layout(problem);
  if (layout.bits > kUnitWordBits) return std::nullopt;
  double vectors = 1;
  for (const UnitField& field : layout.fields) vectors *= field.cap + 1;
  return vectors;
}

void solve_by_units(const ScaledProblem& problem, const Relaxation& root, double most_bytes,
                    Context& context, Incumbents& incumbents) {
  UnitDp(problem, root, most_bytes, context, incumbents).run();
}

}  // namespace coalix::detail
