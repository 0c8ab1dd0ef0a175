#include "prune/pass.hpp"

#include <algorithm>
#include <cmath>

#include "base/shared_work.hpp"
#include "model/incumbents.hpp"
#include "prune/shortlists.hpp"

namespace coalix::detail {
namespace {

/// A round takes at least so many times as long as the last merge.
constexpr double kReadingPerMerge = 20;

/// What a rank reads in the first round, unless there is a checkpoint to save.
constexpr double kFirstValues = 0x1p30;

/// A rank that fills a shortlist of its own keeps, and reads, far more than all of them need. That
/// is slow unless it has so many values for each place.
constexpr std::uint64_t kValuesPerPlace = 1 << 14;

/// A sample costs each rank a slice, so it must have this many.
constexpr std::uint64_t kLeastTurnsToSample = 8;

class SharedPass {
 public:
  SharedPass(const Source& source, Backend& backend, const PricingRequest& request,
             Context& context)
      : source_(source),
        backend_(backend),
        request_(request),
        context_(context),
        ranks_(context.ranks()),
        slices_(source) {}

  Shortlist run(const std::string& name) && {
    context_.poll_gap();
    ranks_.agree(digest_of(name));
    if (std::optional<Reader> saved = context_.checkpoint.recall(name)) {
      (*saved)(ceilings_, done_, shortlist_);
      context_.skip(steps_of(done_));
    } else {
      begin(is_worth_a_sample() ? guessed_ceilings() : request_.ceilings);
    }
    const Write write = [this](Writer& writer) { writer(ceilings_, done_, shortlist_); };
    const LiveEntry live(context_.checkpoint, name, write);
    read_rest();
    if (!is_borne_out(shortlist_, ceilings_, request_)) {
      context_.plan(steps_of(done_));
      begin(request_.ceilings);
      read_rest();
    }
    context_.checkpoint.keep(name, write);
    return std::move(shortlist_);
  }

 private:
  [[nodiscard]] double steps_of(std::uint64_t turns) const {
    return static_cast<double>(pass_length(source_)) / static_cast<double>(slices_.count()) *
           static_cast<double>(turns);
  }

  [[nodiscard]] bool is_worth_a_sample() const {
    const std::uint64_t turns = slices_.count() / ranks_.size();
    return ranks_.size() > 1 && !Enumerable::of(source_) && turns >= kLeastTurnsToSample &&
           turns * slices_.length() / kValuesPerPlace < request_.capacity;
  }

  /// Of this rank's slices, one that has half of the high agents holds the sizes most evenly.
  BySize<double> guessed_ceilings() {
    const auto skew = [&](std::uint64_t turn) {
      return std::abs(2 * size_of(slices_.first_of(turn)) - (source_.agents() - slices_.bits()));
    };
    std::uint64_t turn = ranks_.rank();
    for (std::uint64_t other = turn; other < slices_.count(); other += ranks_.size()) {
      if (skew(other) < skew(turn)) turn = other;
    }
    PricingRequest sample = request_;
    sample.capacity = std::max<std::size_t>(4096, 4 * request_.capacity / slices_.count());
    sample.turns = {turn, turn + 1};
    return guess_ceilings(read(sample), slices_.first_of(turn), request_, source_.agents(), ranks_);
  }

  void begin(const BySize<double>& ceilings) {
    ceilings_ = ceilings;
    done_ = 0;
    shortlist_ = {.candidates = {}, .cutoffs = ceilings, .step = 1};
  }

  /// All ranks throw the same InvalidValue, if any meets one.
  Shortlist read(const PricingRequest& part) {
    Shortlist found{.candidates = {}, .cutoffs = part.ceilings, .step = 1};
    Part invalid{kNoCoalition};
    try {
      // A request for no slices would cost the backend its summary.
      if (Slices(source_, part.turns).count() > 0) found = backend_.price_columns(part, context_);
    } catch (const InvalidValue& value) {
      invalid = value.part;
    }
    invalid = std::ranges::min(ranks_.gather(invalid), {}, &Part::id);
    if (invalid.id != kNoCoalition) throw InvalidValue(invalid);
    return found;
  }

  /// A slice is always the same rank's, whose summary has it.
  void read_rest() {
    const std::uint64_t size = ranks_.size();
    Pace pace(context_, context_.checkpoint.is_on()
                            ? 1
                            : kFirstValues / static_cast<double>(slices_.length()));
    for (double merging = 0; done_ < slices_.count();) {
      const double each =
          std::ceil(std::min(pace.begin_round(kReadingPerMerge * merging), 1.0 * slices_.count()));
      const std::uint64_t end =
          std::min(slices_.count(), done_ + static_cast<std::uint64_t>(each) * size);
      PricingRequest part = request_;
      part.ceilings = shortlist_.cutoffs;
      part.turns = {done_ + (ranks_.rank() + size - done_ % size) % size, end, size};
      const Shortlist found = read(part);
      pace.end_round(each);

      const Stopwatch watch;
      merge_from_all(shortlist_, found, request_.capacity, source_.agents(), ranks_);
      merging = watch.seconds();
      const std::uint64_t of_all = end - std::exchange(done_, end);
      context_.advance(steps_of(of_all - Slices(source_, part.turns).count()));
    }
  }

  const Source& source_;
  Backend& backend_;
  const PricingRequest& request_;
  Context& context_;
  Ranks& ranks_;
  Slices slices_;
  /// The request's, or a guess. The shortlist is of the first so many turns, under those.
  BySize<double> ceilings_{};
  std::uint64_t done_ = 0;
  Shortlist shortlist_;
};

}  // namespace

Shortlist make_pass(const Source& source, int number, Backend& backend,
                    const PricingRequest& request, Context& context) {
  if (context.ranks().size() == 1 && !context.checkpoint.is_on()) {
    return backend.price_columns(request, context);
  }
  return SharedPass(source, backend, request, context)
      .run(entry_name("prune/pass", number, request.prices, request.ceilings, request.capacity,
                      request.filter.marks));
}

}  // namespace coalix::detail
