// Pajek's networks: "*Vertices n" and a line for each with its number and its label, then sections
// of edges or arcs, as pairs with a weight, as lists of neighbours, or as a matrix.
#include <fmt/format.h>

#include <algorithm>
#include <coalix/error.hpp>

#include "base/text.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/words.hpp"
#include "io/formats/formats.hpp"

namespace coalix::detail {
namespace {

class PajekReader {
 public:
  explicit PajekReader(const ReadOptions& options) : options_(options) {}

  void read(const Record& row) {
    if (row.cells.front().starts_with('*')) {
      begin_section(row);
    } else if (section_ == "*vertices") {
      labels_[vertex(row.key(0))] = row.cell(1);
    } else if (section_ == "*edges" || section_ == "*arcs") {
      const bool has_weight =
          row.cells.size() > 2 &&
          (row.cells.size() == 3 || has_any(row.cells[2].substr(0, 1), "0123456789+-.") ||
           is_number(row.cells[2]));
      add(vertex(row.key(0)), vertex(row.key(1)), has_weight ? row.key(2) : KeyText{"1", row.line});
    } else if (section_ == "*edgeslist" || section_ == "*arcslist") {
      for (std::size_t i = 1; i < row.cells.size(); ++i) {
        add(vertex(row.key(0)), vertex(row.key(i)), {"1", row.line});
      }
    } else if (section_ == "*matrix" && row.cells.size() == labels_.size() &&
               matrix_row_ < std::ssize(labels_)) {
      for (int b = 0; b < std::ssize(labels_); ++b) {
        if (number_in(row.cells[b]) != 0) add(matrix_row_, b, row.key(b));
      }
      ++matrix_row_;
    } else {
      row.fail(section_ == "*matrix" ? "does not fit a square matrix"
                                     : "comes before the line *Vertices");
    }
  }

  WeightedGraph finish(NameIndex& index) && {
    if (labels_.empty()) {
      throw InputError("found no line like '*Vertices 5', with which a Pajek file starts");
    }
    if (section_ == "*vertices" || (section_ == "*matrix" && matrix_row_ < std::ssize(labels_))) {
      throw InputError("the file ends before its edges; is it cut off?");
    }
    for (std::size_t i = 0; const double weight : std::move(weights_).finish(false, graph_.notes)) {
      graph_.edges[i++].weight = weight;
    }
    const std::vector<std::string> numbers = default_names(labels_.size(), 1, {});
    std::vector<KeyText> ids(numbers.size());
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = {numbers[i], vertices_line_};
    name_nodes(graph_, ids, labels_, index);
    graph_.drop_repeats(true);
    graph_.description = "Pajek with " + format_count(graph_.edges.size(), "edge");
    return std::move(graph_);
  }

 private:
  void begin_section(const Record& row) {
    section_ = lower_case(row.cells.front());
    matrix_row_ = 0;
    if (section_ == "*vertices" && labels_.empty()) {
      labels_.resize(
          WordReader::number_within(row.key(1), "the number of vertices", 1, kMaxListedAgents));
      vertices_line_ = row.line;
    } else if (labels_.empty()
                   ? section_ != "*network"
                   : !is_among(section_, "|*edges|*arcs|*edgeslist|*arcslist|*matrix|")) {
      row.fail("starts no part of one network; save the network alone, as .net");
    }
  }

  [[nodiscard]] int vertex(const KeyText& number) const {
    return WordReader::number_within(number, "a vertex", 1, static_cast<int>(labels_.size())) - 1;
  }

  void add(int a, int b, const KeyText& weight) {
    weights_.add(weight.text, weight.line);
    graph_.edges.push_back(
        {a, b, 1, weight.line, options_.directed || !section_.starts_with("*edges")});
    if (graph_.edges.size() % kPollInterval == 0) options_.poll();
  }

  const ReadOptions& options_;
  WeightedGraph graph_;
  NumberColumn weights_;
  std::vector<std::string> labels_;
  std::string section_;
  std::size_t vertices_line_ = 0;
  int matrix_row_ = 0;
};

}  // namespace

WeightedGraph parse_pajek(const Text& text, NameIndex& index, const ReadOptions& options) {
  RecordReader rows(text.chars, kWhiteSpace, "%");
  PajekReader reader(options);
  for (Record row; rows.next(row);) {
    if (!row.comment) reader.read(row);
  }
  return std::move(reader).finish(index);
}

}  // namespace coalix::detail
