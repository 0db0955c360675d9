#pragma once

#include <cstdint>
#include <vector>

namespace smtnmt {

// The prior of Dyer et al. 2013: word j of m links to word i of n in proportion to exp(-tension |i/n - j/m|),
// counting from 1. The exponential factors into one term for i and one for j, so tables by length replace every exp.
class DiagonalPrior {
 public:
  struct Position {
    float place;    // i/n
    float rising;   // exp(tension i/n)
    float falling;  // exp(-tension i/n)
  };

  // Serves sentences of each length n for which occurs[n] is true.
  DiagonalPrior(double tension, const std::vector<bool>& occurs);

  // The n positions of a sentence, indexed from 0.
  const Position* positions(std::size_t n) const { return &positions_[starts_[n]]; }

  static float weight(const Position& i, const Position& j) {
    const float below = i.rising * j.falling, above = i.falling * j.rising;
    return below < above ? below : above;
  }

  // The sum of weight() over all i, for word j (from 0) of m. O(1).
  double total_weight(std::size_t j, std::size_t m, std::size_t n) const;

  // The prior's mean of |i/n - j/m|, for word j (from 0) of m. O(1).
  double mean_distance(std::size_t j, std::size_t m, std::size_t n) const;

 private:
  // Sums over the first k positions (rising) and over the others (falling), plain and times the place.
  struct Sums {
    double rising = 0, falling = 0, placed_rising = 0, placed_falling = 0;
  };

  const Sums& split_at(std::size_t j, std::size_t m, std::size_t n) const {
    return sums_[starts_[n] + static_cast<std::uint32_t>((j + 1) * n) / static_cast<std::uint32_t>(m)];
  }

  std::vector<std::size_t> starts_;
  std::vector<Position> positions_;
  std::vector<Sums> sums_;
};

}  // namespace smtnmt
