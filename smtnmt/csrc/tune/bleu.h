#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "text/ngrams.h"

namespace smtnmt {

// What BLEU (Papineni et al. 2002) needs to know of some hypotheses. Sums of these give a corpus's.
struct BleuCounts {
  static constexpr int kOrder = 4;

  std::array<std::int32_t, kOrder> matches{}, totals{};

  bool operator==(const BleuCounts&) const = default;
  BleuCounts& operator+=(const BleuCounts& other) {
    for (int n = 0; n < kOrder; ++n) matches[n] += other.matches[n], totals[n] += other.totals[n];
    return *this;
  }
  BleuCounts& operator-=(const BleuCounts& other) {
    for (int n = 0; n < kOrder; ++n) matches[n] -= other.matches[n], totals[n] -= other.totals[n];
    return *this;
  }

  // The fourth power of BLEU, which orders alike and needs no logarithm. An order without matches counts as a tenth
  // of one, so that a tiny tuning set still has a slope.
  double bleu_power(std::size_t reference_length) const;
};

// Counts the n-grams that hypotheses share with one reference. Both are tokenised.
class Reference {
 public:
  explicit Reference(std::string_view text);

  std::size_t length() const { return length_; }
  BleuCounts compare(std::string_view hypothesis);

 private:
  ReferenceNGrams ngrams_;
  std::size_t length_;
};

// The same for chrF (Popović 2015), which counts characters and leaves out spaces.
struct ChrfCounts {
  static constexpr int kOrder = 6;

  std::array<std::int32_t, kOrder> matches{};
  std::int32_t length = 0;
};

}  // namespace smtnmt
