#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace smtnmt {

using WordId = std::uint32_t;
using Phrase = std::span<const WordId>;

// A view of rows of unequal length: sentences of word ids, or each sentence's links.
struct Rows {
  std::span<const std::uint32_t> values;
  std::span<const std::uint64_t> starts;  // One more than there are rows.

  std::size_t size() const { return starts.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t row) const {
    return {values.data() + starts[row], values.data() + starts[row + 1]};
  }
};

// The rows that one block of lines gave.
struct RowBlock {
  std::vector<std::uint32_t> values;
  std::vector<std::uint32_t> lengths;
};

// Positions in a sentence fit 16 bits, and aligning a pair takes time quadratic in its length.
inline constexpr std::size_t kMaxAlignedLength = 10'000;

}  // namespace smtnmt
