#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "text/rows.h"

namespace smtnmt {

// Separates the columns of Moses' tables, and so ends each phrase there.
inline constexpr std::string_view kColumnSeparator = "|||";

// The order of `LC_ALL=C sort` for words that are followed by a space.
bool word_less(std::string_view left, std::string_view right);

// Numbers words in the order of their arrival.
class Vocabulary {
 public:
  static constexpr WordId kAbsent = HashIndex::kAbsent;

  WordId add(std::string_view word);
  WordId find(std::string_view word) const;
  std::string_view operator[](WordId id) const { return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]}; }
  std::size_t size() const { return starts_.size() - 1; }

  // The sentences of a block of lines, as ids. New words are added.
  RowBlock encode(std::string_view block);

  // Adds kColumnSeparator and numbers the words by word_less, so that phrases sort by ids as their text does.
  // Returns the new id of each old one.
  std::vector<WordId> sort();

 private:
  std::string text_;
  std::vector<std::size_t> starts_ = {0};
  HashIndex index_;
};

}  // namespace smtnmt
