#include "search/future_cost.h"

#include <algorithm>
#include <limits>

namespace smtnmt {

// The best monotone paths through the gaps of up to `longest` words that end at `end`.
void FutureCost::fill(const Sentence& sentence, std::uint32_t end, std::uint32_t longest, Exit exit,
                      ByEntry* by_length) {
  by_length[0] = {0, 0};
  for (std::uint32_t length = 1; length <= longest; ++length) {
    ByEntry& best = by_length[length];
    best.fill(std::numeric_limits<float>::lowest());
    for (const Sentence::Span& span : sentence.spans_from(end - length)) {
      if (span.end > end) break;
      for (int entry = 0; entry < 2; ++entry) {
        const float first = span.options->best[entry][span.end == end ? exit : kExitMonotone];
        best[entry] = std::max(best[entry], first + by_length[end - span.end][0]);
      }
    }
  }
}

void FutureCost::assign(const Sentence& sentence, std::uint32_t window, float distortion_weight) {
  length_ = sentence.length();
  window_ = std::min(window, length_);
  distortion_weight_ = std::max(0.0f, distortion_weight);  // The least distance says nothing of a reward.
  inner_.resize(std::size_t{length_} * (window_ + 1));
  last_.resize(length_ + 1);
  for (std::uint32_t end = 1; end < length_; ++end) {
    fill(sentence, end, std::min(end, window_), kExitJump, &inner_[std::size_t{end} * (window_ + 1)]);
  }
  fill(sentence, length_, length_, kExitSentence, last_.data());
}

float FutureCost::operator()(Coverage coverage, std::uint32_t end) const {
  std::uint32_t at = coverage.first_gap;
  if (at == length_) return 0;
  const bool in_order = end == at;
  std::uint32_t distance = std::max(end, at) - std::min(end, at);
  float score = 0;
  for (std::uint64_t rest = coverage.beyond; rest;) {
    const int gap = std::countr_zero(rest), run = std::countr_one(rest >> gap);
    score += inner_[std::size_t{at + gap} * (window_ + 1) + gap][!(in_order && at == end)];
    at += gap + run;
    rest >>= gap + run;
    if (at < length_) distance += run;
  }
  return score + last_[length_ - at][!(in_order && at == end)] - distortion_weight_ * distance;
}

}  // namespace smtnmt
