// What -o writes: a result as JSON, or as a table for a spreadsheet.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "auction_outcome.hpp"
#include "outcome.hpp"
#include "sell_outcome.hpp"

namespace coalix::cli {

/// The file that -o names. Nothing is put there until `write`.
class Destination {
 public:
  /// Throws InputError unless it ends in .json or .csv, can be written, and is none of the other
  /// files.
  Destination(std::string path, std::span<const std::optional<std::string>> inputs,
              const std::optional<std::filesystem::path>& checkpoint);

  [[nodiscard]] bool is_json() const { return is_json_; }

  /// Writes all of it or nothing. Returns what went wrong, if anything did.
  [[nodiscard]] std::optional<std::string> write(std::string_view bytes) const;

  /// What to say if the run has nothing to write.
  [[nodiscard]] std::string unwritten_note() const;

 private:
  std::string path_;
  bool is_json_;
};

/// A row for each agent, winning bid or request. Empty if the run has no answer.
std::optional<std::string> as_csv(const Outcome& outcome);
std::optional<std::string> as_csv(const AuctionOutcome& outcome);
std::optional<std::string> as_csv(const SellOutcome& outcome);

}  // namespace coalix::cli
