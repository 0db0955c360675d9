#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace smtnmt {

// Good-Turing discounting of phrase pair counts (Foster et al. 2006), in the form that Moses' tables have:
// only counts below ten are discounted, and a larger count never keeps a smaller share.
class GoodTuring {
 public:
  static constexpr std::uint32_t kLimit = 10;
  using CountsOfCounts = std::array<std::uint64_t, kLimit + 1>;

  // Discounts nothing.
  GoodTuring() { shares_.fill(1); }

  explicit GoodTuring(const CountsOfCounts& pairs) {
    constexpr double kLeastShare = 0.01, kPseudoCount = 0.1;
    shares_[0] = kLeastShare;
    for (std::uint32_t count = 1; count < kLimit; ++count) {
      const double expected = (count + 1) * (pairs[count + 1] + kPseudoCount) / (pairs[count] + kPseudoCount);
      shares_[count] = std::clamp(expected / count, shares_[count - 1], 1.0);
    }
  }

  double discounted(std::uint32_t count) const { return count < kLimit ? count * shares_[count] : count; }

 private:
  std::array<double, kLimit> shares_;
};

}  // namespace smtnmt
