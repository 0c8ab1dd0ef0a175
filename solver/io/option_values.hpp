// The words and numbers that options take, on the command line and in Python alike.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <coalix/auction.hpp>
#include <coalix/error.hpp>
#include <coalix/solve.hpp>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string_view>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "io/read.hpp"
#include "model/incumbents.hpp"
#include "model/source.hpp"

namespace coalix::detail {

template <class T>
struct OptionWord {
  std::string_view word;
  T meaning;
};

constexpr auto kFormatWords = std::to_array<OptionWord<Format>>({{"npy", Format::npy},
                                                                 {"raw", Format::raw},
                                                                 {"text", Format::text},
                                                                 {"csv", Format::csv},
                                                                 {"json", Format::json},
                                                                 {"spp", Format::spp},
                                                                 {"edges", Format::edges},
                                                                 {"matrix", Format::matrix},
                                                                 {"triangle", Format::triangle},
                                                                 {"mtx", Format::mtx},
                                                                 {"pajek", Format::pajek},
                                                                 {"gml", Format::gml},
                                                                 {"mps", Format::mps},
                                                                 {"lp", Format::lp}});
constexpr auto kOrderWords =
    std::to_array<OptionWord<Order>>({{"binary", Order::binary}, {"size", Order::size}});
constexpr auto kDtypeWords =
    std::to_array<OptionWord<NumberType>>({{"int32", kNumberType<std::int32_t>},
                                           {"int64", kNumberType<std::int64_t>},
                                           {"float32", kNumberType<float>},
                                           {"float64", kNumberType<double>}});
constexpr auto kKeysWords = std::to_array<OptionWord<KeyStyle>>({{"names", KeyStyle::names},
                                                                 {"words", KeyStyle::words},
                                                                 {"chars", KeyStyle::chars},
                                                                 {"mask", KeyStyle::mask}});
constexpr auto kMissingWords =
    std::to_array<OptionWord<Missing>>({{"forbid", Missing::forbid}, {"zero", Missing::zero}});
constexpr auto kAuctionFormatWords = std::to_array<OptionWord<Format>>({{"cats", Format::cats},
                                                                        {"csv", Format::csv},
                                                                        {"json", Format::json},
                                                                        {"npy", Format::npy},
                                                                        {"mps", Format::mps},
                                                                        {"lp", Format::lp}});
constexpr auto kBidsWords =
    std::to_array<OptionWord<Bids>>({{"xor", Bids::exclusive}, {"or", Bids::inclusive}});
constexpr auto kDeviceWords = std::to_array<OptionWord<Device>>(
    {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"gpu", Device::gpu}});
constexpr auto kMethodWords = std::to_array<OptionWord<Method>>({{"auto", Method::automatic},
                                                                 {"dp", Method::dp},
                                                                 {"prune", Method::prune},
                                                                 {"mip", Method::mip},
                                                                 {"evolve", Method::evolve}});
constexpr auto kPayoffsWords = std::to_array<OptionWord<Payoffs>>(
    {{"core", Payoffs::core}, {"nucleolus", Payoffs::nucleolus}, {"shapley", Payoffs::shapley}});
constexpr auto kPaymentsWords = std::to_array<OptionWord<Payments>>(
    {{"vcg", Payments::vcg}, {"core", Payments::core}, {"weighted-core", Payments::weighted_core}});

/// The words of some OptionWords, with `separator` between them.
std::string join_words(const auto& words, std::string_view separator) {
  const auto word_of = [](const auto& entry) { return entry.word; };
  return fmt::to_string(fmt::join(words | std::views::transform(word_of), separator));
}

/// Throws InputError, with a message that starts with `option`, unless `given` is one of the words.
auto meaning_of(std::string_view option, const auto& words, std::string_view given) {
  for (const auto& [word, meaning] : words) {
    if (word == given) return meaning;
  }
  throw InputError(
      fmt::format("{} takes one of {}, not {}", option, join_words(words, ", "), quote(given)));
}

/// The word for a meaning that has one.
std::string_view word_for(const auto& words, auto meaning) {
  return std::ranges::find(words, meaning, [](const auto& entry) { return entry.meaning; })->word;
}

template <class T>
struct OptionRange {
  /// `number` is what was made of `given`, if that is a T. Throws InputError, with a message that
  /// starts with `option`, unless it is within the range.
  [[nodiscard]] T checked(std::string_view option, std::optional<T> number,
                          std::string_view given) const {
    if (!number || !(*number >= least)) {
      throw InputError(fmt::format("{} takes a {}number of {} or more, not {}", option,
                                   std::integral<T> ? "whole " : "", least, quote(given)));
    }
    if (most && *number > *most) {
      throw InputError(fmt::format("{} takes at most {}", option, *most));
    }
    return *number;
  }

  T least = 0;
  std::optional<T> most = {};
};

constexpr OptionRange<int> kThreadsRange{.most = kMaxThreads};
constexpr OptionRange<int> kTopRange{.least = 1, .most = kMostAlternatives};
/// For the limits on the size and the number of coalitions.
constexpr OptionRange<int> kLimitRange{.least = 1};
constexpr OptionRange<double> kResolutionRange{.most = 1e6};
constexpr OptionRange<double> kReserveRange{.most = kLargestValue};

}  // namespace coalix::detail
