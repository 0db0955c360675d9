#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/coverage.h"
#include "search/sentence.h"

namespace smtnmt {

// Estimates the score of translating what a hypothesis has left. Rank hypotheses with it; never report it.
//
// Beyond the usual best score of each gap in isolation (Koehn 2004), it charges now for the jumps that a gap will
// force later: their reordering scores, and their distortion (Moore and Quirk 2007). Otherwise hypotheses that have
// skipped a word, and not yet paid for going back, crowd out the others.
class FutureCost {
 public:
  // No gap but the last is longer than `window`. O(length × window).
  void assign(const Sentence& sentence, std::uint32_t window, float distortion_weight);

  // After a phrase that ends at `end`. O(gaps).
  float operator()(Coverage coverage, std::uint32_t end) const;

  // What the estimate gains if the gap [begin, end) is entered by a swap with the phrase after it, and not by a jump.
  float swap_gain(std::uint32_t begin, std::uint32_t end) const {
    return inner(begin, end)[kEnterSwap] - inner(begin, end)[kEnterJump];
  }

 private:
  using ByEntry = std::array<float, kEntries>;

  const ByEntry& inner(std::uint32_t begin, std::uint32_t end) const {
    return inner_[std::size_t{end} * (window_ + 1) + end - begin];
  }

  void fill(const Sentence& sentence, std::uint32_t end, std::uint32_t longest, Exit exit, ByEntry* by_length);

  std::uint32_t length_ = 0, window_ = 0;
  float distortion_weight_ = 0;
  std::vector<ByEntry> inner_;  // By end, then by length.
  std::vector<ByEntry> last_;   // By length.
};

}  // namespace smtnmt
