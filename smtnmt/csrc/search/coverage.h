#pragma once

#include <bit>
#include <cstdint>

namespace smtnmt {

// The source words that a hypothesis has translated. The distortion limit keeps all that lie beyond the first gap
// within a short window, so the size does not depend on the sentence.
struct Coverage {
  static constexpr int kWindow = 63;

  std::uint64_t beyond = 0;  // Bit k is the word at first_gap + k.
  std::uint32_t first_gap = 0;

  bool operator==(const Coverage&) const = default;

  bool covers(std::uint32_t word) const {
    return word < first_gap || (word - first_gap < 64 && (beyond >> (word - first_gap) & 1));
  }

  // [begin, end) is uncovered, and ends within kWindow words of the first gap.
  Coverage with(std::uint32_t begin, std::uint32_t end) const {
    const std::uint64_t bits = beyond | ((std::uint64_t{1} << (end - begin)) - 1) << (begin - first_gap);
    const int closed = std::countr_one(bits);
    return {bits >> closed, first_gap + closed};
  }
};

}  // namespace smtnmt
