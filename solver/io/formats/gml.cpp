// The Graph Modelling Language: keys with values, of which a list in square brackets is one kind.
// graph [ directed 0 node [ id 1 label "Ada" ] edge [ source 1 target 2 weight 3 ] ]
#include <fmt/format.h>

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <map>

#include "base/text.hpp"
#include "io/cells/key_syntax.hpp"
#include "io/cells/numbers.hpp"
#include "io/cells/strings.hpp"
#include "io/cells/words.hpp"
#include "io/formats/formats.hpp"

namespace coalix::detail {
namespace {

using GmlAttributes = std::vector<std::pair<KeyText, std::string_view>>;

/// Reads to the end of a list, and passes over the lists within it.
GmlAttributes take_attributes(WordReader& words) {
  GmlAttributes attributes;
  for (std::size_t depth = 1; depth > 0;) {
    const KeyText key = words.take("a closing ]");
    const std::string_view value = key.text == "]" ? "" : words.take("a value").text;
    if (key.text == "]") --depth;
    if (value == "[") ++depth;
    if (depth == 1 && !value.empty()) attributes.emplace_back(key, unquote(value));
  }
  return attributes;
}

std::string_view attribute(const GmlAttributes& attributes, std::string_view key) {
  const auto found = std::ranges::find(attributes, key, [](auto& pair) { return pair.first.text; });
  return found != attributes.end() ? found->second : "";
}

/// Other characters than ASCII are written as &#233; and the like.
std::string unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    plain += take_until(text, [](char c) { return c == '&'; });
    const std::string_view entity = text.substr(0, text.substr(0, 10).find(';') + 1);
    char32_t code = entity == "&amp;" ? U'&' : 0;
    if (entity == "&quot;") code = U'"';
    if (entity.starts_with("&#")) {
      code = parse_whole<std::uint32_t>(entity.substr(2, entity.size() - 3)).value_or(0);
    }
    if (code != 0) plain += boost::nowide::utf::convert_string<char>(&code, &code + 1);
    if (code != 0) text.remove_prefix(entity.size());
    if (code == 0 && skip_prefix(text, "&")) plain += '&';
  }
  return plain;
}

class GmlReader {
 public:
  GmlReader(WordReader& words, const ReadOptions& options)
      : options_(options), is_directed_(options.directed) {
    for (KeyText key; (key = words.take("the graph's closing ]")).text != "]";) {
      const std::string_view value = words.take("a value").text;
      const GmlAttributes attributes = value == "[" ? take_attributes(words) : GmlAttributes();
      if (key.text == "directed" && value == "1") is_directed_ = true;
      if (key.text == "multigraph" && value == "1") is_multigraph_ = true;
      if (key.text == "node") add_node(attributes, key.line);
      if (key.text == "edge") add_edge(attributes, key.line);
    }
  }

  WeightedGraph finish(NameIndex& index) && {
    for (std::size_t i = 0; const double weight : std::move(weights_).finish(false, graph_.notes)) {
      graph_.edges.push_back(
          {place_of(ends_[i]), place_of(ends_[i + 1]), weight, ends_[i].line, is_directed_});
      i += 2;
    }
    name_nodes(graph_, ids_, labels_, index);
    if (!is_multigraph_) graph_.drop_repeats(true);
    graph_.description = "GML with " + format_count(graph_.edges.size(), "edge");
    graph_.sense_in_doubt = doubt_of_sense({options_.value_column.value_or("")});
    return std::move(graph_);
  }

 private:
  void add_node(const GmlAttributes& attributes, std::size_t line) {
    const KeyText& id = ids_.emplace_back(KeyText{attribute(attributes, "id"), line});
    if (id.text.empty() || !places_.emplace(id.text, labels_.size()).second) {
      id.fail("is no id of this node's own; give it one");
    }
    const std::string_view label = attribute(attributes, "label");
    labels_.push_back(unescaped(label.empty() ? attribute(attributes, "name") : label));
  }

  /// Newman's files call a weight "value".
  void add_edge(GmlAttributes attributes, std::size_t line) {
    for (const char* end : {"source", "target"}) {
      ends_.push_back({attribute(attributes, end), line});
    }
    const bool lacks_weight = !options_.value_column && attribute(attributes, "weight").empty();
    for (auto& [key, value] : attributes) {
      if (key.text == "value" && lacks_weight) key.text = "weight";
    }
    weights_.add(weight_among(attributes, options_), line);
    if (weights_.size() % kPollInterval == 0) options_.poll();
  }

  [[nodiscard]] int place_of(const KeyText& id) const {
    const auto found = places_.find(id.text);
    if (found == places_.end()) id.fail("is an end of the edge, but no node's id");
    return found->second;
  }

  const ReadOptions& options_;
  bool is_directed_;
  bool is_multigraph_ = false;
  std::vector<KeyText> ids_;
  std::vector<std::string> labels_;
  std::map<std::string_view, int> places_;
  std::vector<KeyText> ends_;
  NumberColumn weights_;
  WeightedGraph graph_;
};

}  // namespace

WeightedGraph parse_gml(const Text& text, NameIndex& index, const ReadOptions& options) {
  WordReader words(text.chars, "#");
  for (std::string_view last;;) {
    const std::string_view word = words.take("'graph ['").text;
    if (std::exchange(last, word) == "graph" && word == "[") break;
  }
  GmlReader reader(words, options);
  if (!words.done()) words.take("").fail("follows the graph; keep one graph to a file");
  return std::move(reader).finish(index);
}

}  // namespace coalix::detail
