#include "search/future_cost.h"

#include <algorithm>
#include <limits>

namespace smtnmt {

// The best monotone paths through the gaps of up to `longest` words that end at `end`.
void FutureCost::fill(const Sentence& sentence, std::uint32_t end, std::uint32_t longest, Exit exit,
                      ByEntry* by_length) {
  by_length[0] = {};
  for (std::uint32_t length = 1; length <= longest; ++length) {
    ByEntry& best = by_length[length];
    best.fill(std::numeric_limits<float>::lowest());
    for (const Sentence::Span& span : sentence.spans_from(end - length)) {
      if (span.end > end) break;
      for (const Entry entry : {kEnterMonotone, kEnterJump}) {
        const float first = span.options->best[entry][span.end == end ? exit : kExitMonotone];
        best[entry] = std::max(best[entry], first + by_length[end - span.end][kEnterMonotone]);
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
  // A swap translates the end of a gap first, and then jumps to what is left of it.
  for (std::uint32_t begin = 0; begin < length_; ++begin) {
    for (const auto& [end, options] : sentence.spans_from(begin)) {
      for (std::uint32_t length = end - begin; end < length_ && length <= std::min(end, window_); ++length) {
        const float rest = length == end - begin ? 0 : inner(end - length, begin)[kEnterJump];
        float& best = inner_[std::size_t{end} * (window_ + 1) + length][kEnterSwap];
        best = std::max(best, options->best[kEnterSwap][kExitJump] + rest);
      }
    }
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
    score += inner(at, at + gap)[in_order && at == end ? kEnterMonotone : kEnterJump];
    at += gap + run;
    rest >>= gap + run;
    if (at < length_) distance += run;
  }
  return score + last_[length_ - at][in_order && at == end ? kEnterMonotone : kEnterJump] -
         distortion_weight_ * distance;
}

}  // namespace smtnmt
