#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/rows.h"

namespace smtnmt {

// A source and a target position, packed so that links sort by the source first.
using Link = std::uint32_t;

inline Link make_link(std::uint32_t source, std::uint32_t target) { return source << 16 | target; }
inline std::uint32_t link_source(Link link) { return link >> 16; }
inline std::uint32_t link_target(Link link) { return link & 0xffff; }

// Appends the links of text like "0-0 1-2", sorted and without repeats. They must lie within the two lengths.
void parse_links(std::string_view text, std::size_t source_length, std::size_t target_length, std::size_t line,
                 std::vector<Link>& links);

// The links of a block of lines, the first of which belongs to sentence pair `first`.
// Lines beyond the last pair are counted, but left empty.
RowBlock parse_link_block(std::string_view block, std::size_t first, const Rows& source, const Rows& target);

void append_links(std::span<const Link> links, std::string& text);

}  // namespace smtnmt
