#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace smtnmt {

using Letters = std::span<const std::uint32_t>;

// The longest common subsequence as a share of the longer word (Melamed 1999). Only the first 32 letters count.
inline float spelling_similarity(Letters left, Letters right) {
  constexpr std::size_t kMostLetters = 32;
  const std::size_t n = std::min(left.size(), kMostLetters), m = std::min(right.size(), kMostLetters);
  std::array<std::uint8_t, kMostLetters + 1> row{};
  for (std::size_t i = 0; i < n; ++i) {
    std::uint8_t diagonal = 0;
    for (std::size_t j = 0; j < m; ++j) {
      const std::uint8_t above = row[j + 1];
      row[j + 1] = left[i] == right[j] ? diagonal + 1 : std::max(above, row[j]);
      diagonal = above;
    }
  }
  return 1.0f * row[m] / std::max<std::size_t>({n, m, 1});
}

}  // namespace smtnmt
