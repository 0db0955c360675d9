#include "text/links.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "text/split.h"

namespace smtnmt {
namespace {

bool parse_position(std::string_view text, std::uint32_t& position) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), position);
  return error == std::errc() && end == text.data() + text.size();
}

void append_position(std::uint32_t position, std::string& text) {
  char digits[10];
  text.append(digits, std::to_chars(digits, std::end(digits), position).ptr);
}

}  // namespace

void parse_links(std::string_view text, std::size_t source_length, std::size_t target_length, std::size_t line,
                 std::vector<Link>& links) {
  const std::size_t before = links.size();
  for_each_token(text, [&](std::string_view token) {
    const std::size_t dash = token.find('-');
    std::uint32_t source, target;
    if (dash == token.npos || !parse_position(token.substr(0, dash), source) ||
        !parse_position(token.substr(dash + 1), target)) {
      throw InputError(line, "'" + std::string(token) + "' is not a link. Write links as in `0-0 1-2`.");
    }
    if (source >= source_length || target >= target_length) {
      throw InputError(line, "the link " + std::string(token) + " lies outside a pair of " +
                                 std::to_string(source_length) + " and " + std::to_string(target_length) +
                                 " words. Links count from 0, source first, over the same tokenised text.");
    }
    links.push_back(make_link(source, target));
  });
  std::sort(links.begin() + before, links.end());
  links.erase(std::unique(links.begin() + before, links.end()), links.end());
}

RowBlock parse_link_block(std::string_view block, std::size_t first, const Rows& source, const Rows& target) {
  RowBlock rows;
  for_each_line(block, [&](std::string_view line) {
    const std::size_t pair = first + rows.lengths.size(), before = rows.values.size();
    if (pair < source.size()) parse_links(line, source[pair].size(), target[pair].size(), pair + 1, rows.values);
    rows.lengths.push_back(rows.values.size() - before);
  });
  return rows;
}

void append_links(std::span<const Link> links, std::string& text) {
  for (const Link& link : links) {
    if (&link != links.data()) text += ' ';
    append_position(link_source(link), text);
    text += '-';
    append_position(link_target(link), text);
  }
}

}  // namespace smtnmt
