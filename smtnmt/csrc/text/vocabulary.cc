#include "text/vocabulary.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "text/split.h"

namespace smtnmt {

bool word_less(std::string_view left, std::string_view right) {
  const std::size_t shared = std::min(left.size(), right.size());
  if (const int order = left.substr(0, shared).compare(right.substr(0, shared))) return order < 0;
  const auto next = [&](std::string_view word) -> unsigned char { return word.size() > shared ? word[shared] : ' '; };
  return next(left) < next(right);
}

WordId Vocabulary::add(std::string_view word) {
  const auto [id, added] =
      index_.insert(std::hash<std::string_view>{}(word), [&](WordId known) { return (*this)[known] == word; });
  if (added) starts_.push_back(text_.append(word).size());
  return id;
}

WordId Vocabulary::find(std::string_view word) const {
  return index_.find(std::hash<std::string_view>{}(word), [&](WordId known) { return (*this)[known] == word; });
}

RowBlock Vocabulary::encode(std::string_view block) {
  RowBlock rows;
  for_each_line(block, [&](std::string_view line) {
    const std::size_t before = rows.values.size();
    for_each_token(line, [&](std::string_view word) { rows.values.push_back(add(word)); });
    rows.lengths.push_back(rows.values.size() - before);
  });
  return rows;
}

std::vector<WordId> Vocabulary::sort() {
  add(kColumnSeparator);
  std::vector<WordId> order(size()), new_ids(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](WordId left, WordId right) { return word_less((*this)[left], (*this)[right]); });
  Vocabulary sorted;
  for (const WordId old_id : order) new_ids[old_id] = sorted.add((*this)[old_id]);
  *this = std::move(sorted);
  return new_ids;
}

}  // namespace smtnmt
