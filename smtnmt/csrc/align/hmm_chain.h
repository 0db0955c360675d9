#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace smtnmt {

// The weight of each jump between the positions that neighbouring words link to. All far jumps share one.
struct Jumps {
  static constexpr int kReach = 6;
  static constexpr std::size_t kFar = 2 * kReach + 1;

  std::array<double, kFar + 1> weights{};  // For a jump of d, at d + kReach.
};

// Forward-backward in the alignment HMM of Vogel et al. 1996, with the null states of Och and Ney 2003.
// A chain starts before the first given word and ends after the last. O(given × generated × kReach).
class HmmChain {
 public:
  // `emissions` has a row for each generated word: the null word's probability, then each given word's.
  // Replaces them with the posteriors of those links, and adds the expected jumps to `counts`.
  void posteriors(std::span<float> emissions, std::size_t given, const Jumps& jumps, float null_probability,
                  Jumps& counts);

 private:
  std::vector<double> leaving_, standing_, linked_, scales_, after_, arriving_;
};

}  // namespace smtnmt
