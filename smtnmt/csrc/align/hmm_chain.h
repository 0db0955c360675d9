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
  // Positions are handled four at a time, in rows that zeros fill up.
  using Lanes = float __attribute__((vector_size(16)));
  static constexpr int kLanes = 4, kMargin = (Jumps::kReach + kLanes - 1) / kLanes;

  void forward(std::span<const float> emissions);
  void backward(std::span<float> emissions, Jumps& counts);
  Lanes shifted(int block, int distance) const;

  int width_ = 0, blocks_ = 0;
  float null_probability_ = 0, far_ = 0;
  std::array<float, Jumps::kFar> near_{};  // What each near jump weighs beyond a far one.
  std::vector<float> scales_;
  std::vector<Lanes> leaving_, after_;
  // Row j of `standing_` is where the chain stands before word j; `linked_` is the part that word j's link brings.
  std::vector<Lanes> emitted_, standing_, linked_;
  std::vector<Lanes> moving_;  // One row with margins: the mass that jumps, or in `backward` what it arrives at.
};

}  // namespace smtnmt
