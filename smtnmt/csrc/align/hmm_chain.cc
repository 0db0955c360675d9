#include "align/hmm_chain.h"

#include <algorithm>
#include <cstring>

namespace smtnmt {
namespace {

constexpr int kReach = Jumps::kReach;

float sum(auto lanes) { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

}  // namespace

// Position 0 is the start, 1 to n are the given words, and n + 1 is the end.
void HmmChain::posteriors(std::span<float> emissions, std::size_t given, const Jumps& jumps, float null_probability,
                          Jumps& counts) {
  width_ = given + 1;
  blocks_ = (width_ + kLanes - 1) / kLanes;
  null_probability_ = null_probability;
  far_ = jumps.weights[Jumps::kFar];
  for (std::size_t k = 0; k < near_.size(); ++k) near_[k] = jumps.weights[k] - far_;
  leaving_.assign(blocks_, Lanes{});
  after_.assign(blocks_, Lanes{});
  moving_.assign(blocks_ + 2 * kMargin, Lanes{});
  for (int from = 0; from < width_; ++from) {
    float total = far_ * width_;
    for (int to = std::max(1, from - kReach); to <= std::min(width_, from + kReach); ++to) {
      total += near_[to - from + kReach];
    }
    const float leaving = leaving_[from / kLanes][from % kLanes] = (1 - null_probability) / total;
    after_[from / kLanes][from % kLanes] =
        leaving * (width_ - from > kReach ? far_ : jumps.weights[width_ - from + kReach]);
  }
  forward(emissions);
  backward(emissions, counts);
}

// The lanes of `moving_` that lie `distance` positions after a block's.
inline HmmChain::Lanes HmmChain::shifted(int block, int distance) const {
  Lanes lanes;
  std::memcpy(&lanes, reinterpret_cast<const float*>(&moving_[kMargin + block]) + distance, sizeof lanes);
  return lanes;
}

void HmmChain::forward(std::span<const float> emissions) {
  const std::size_t words = emissions.size() / width_;
  emitted_.assign(words * blocks_, Lanes{});
  linked_.resize(words * blocks_);
  standing_.assign((words + 1) * blocks_, Lanes{});
  scales_.resize(words);
  standing_[0][0] = 1;
  for (std::size_t j = 0; j < words; ++j) {
    Lanes *before = &standing_[j * blocks_], *now = before + blocks_, *linked = &linked_[j * blocks_];
    Lanes *emitted = &emitted_[j * blocks_], all{}, total{};
    std::copy_n(&emissions[j * width_ + 1], width_ - 1, reinterpret_cast<float*>(emitted) + 1);
    for (int at = 0; at < blocks_; ++at) all += moving_[kMargin + at] = before[at] * leaving_[at];
    const float from_afar = sum(all) * far_, unlinked = null_probability_ * emissions[j * width_];
    for (int at = 0; at < blocks_; ++at) {
      Lanes arrived = Lanes{} + from_afar;
#pragma GCC unroll 13
      for (int jump = -kReach; jump <= kReach; ++jump) arrived += near_[jump + kReach] * shifted(at, -jump);
      linked[at] = (arrived > 0 ? arrived : 0) * emitted[at];
      total += now[at] = linked[at] + before[at] * unlinked;
    }
    const float scale = scales_[j] = 1 / sum(total);
    for (int at = 0; at < blocks_; ++at) now[at] *= scale;
  }
}

void HmmChain::backward(std::span<float> emissions, Jumps& counts) {
  Lanes total{};
  for (int at = 0; at < blocks_; ++at) total += after_[at] * standing_[scales_.size() * blocks_ + at];
  for (Lanes& lanes : after_) lanes /= sum(total);

  std::array<Lanes, Jumps::kFar> taken{};  // Each near jump's count, but for its weight.
  double all_taken = 0;
  for (std::size_t j = scales_.size(); j--;) {
    Lanes *linked = &linked_[j * blocks_], all{}, all_linked{}, all_mass{};
    for (int at = 0; at < blocks_; ++at) {
      const Lanes after = after_[at] * scales_[j];
      all += moving_[kMargin + at] = after * emitted_[j * blocks_ + at];
      all_linked += linked[at] *= after;
    }
    const float unlinked = null_probability_ * emissions[j * width_] * scales_[j];
    emissions[j * width_] = std::max(0.0f, 1 - sum(all_linked));
    std::copy_n(reinterpret_cast<const float*>(linked) + 1, width_ - 1, &emissions[j * width_ + 1]);
    for (int at = 0; at < blocks_; ++at) {
      const Lanes mass = standing_[j * blocks_ + at] * leaving_[at];
      Lanes onward = Lanes{} + sum(all) * far_;
#pragma GCC unroll 13
      for (int jump = -kReach; jump <= kReach; ++jump) {
        const Lanes arriving = shifted(at, jump);
        onward += near_[jump + kReach] * arriving;
        taken[jump + kReach] += mass * arriving;
      }
      all_mass += mass;
      after_[at] = leaving_[at] * (onward > 0 ? onward : 0) + unlinked * after_[at];
    }
    all_taken += sum(all_mass) * sum(all);
  }
  for (std::size_t k = 0; k < taken.size(); ++k) {
    counts.weights[k] += (near_[k] + far_) * sum(taken[k]);
    all_taken -= sum(taken[k]);
  }
  counts.weights[Jumps::kFar] += far_ * std::max(0.0, all_taken);
}

}  // namespace smtnmt
