// The table of an auction's goods, and the options that name them.
#pragma once

#include <coalix/sell.hpp>
#include <span>

#include "io/attributes.hpp"
#include "io/read.hpp"

namespace coalix::detail {

/// These all throw InputError. Of the options, only the encoding, `requests` and the poll count.
GoodsTable read_goods(const std::string& path, const ReadOptions& options);
GoodsTable goods_in(const AttributeTable& table, const ReadOptions& options);

/// The same bids on the table's goods, which are found by name. Goods that only have numbers may
/// take the table's names in turn.
Auction with_goods(const Auction& auction, const GoodsTable& table);

/// Each is written K or GOOD=K.
std::vector<UnitLimit> find_unit_limits(std::span<const std::string> limits,
                                        const Auction& auction);

/// Each is written GOOD=N.
UnitsLeft find_units_left(std::span<const std::string> counts, const Auction& auction);

}  // namespace coalix::detail
