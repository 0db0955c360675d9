#include "align/diagonal_prior.h"

#include <cmath>

namespace smtnmt {

DiagonalPrior::DiagonalPrior(double tension, const std::vector<bool>& occurs) : starts_(occurs.size()) {
  for (std::size_t n = 0; n < occurs.size(); ++n) {
    if (!occurs[n]) continue;
    const std::size_t start = starts_[n] = positions_.size();
    positions_.resize(start + n + 1);
    sums_.resize(start + n + 1);
    Position* position = &positions_[start];
    Sums* sums = &sums_[start];
    for (std::size_t i = 0; i < n; ++i) {
      const double place = (i + 1.0) / n, rising = std::exp(tension * place);
      position[i] = {static_cast<float>(place), static_cast<float>(rising), static_cast<float>(1 / rising)};
      sums[i + 1].rising = sums[i].rising + rising;
      sums[i + 1].placed_rising = sums[i].placed_rising + place * rising;
    }
    for (std::size_t i = n; i-- > 0;) {
      sums[i].falling = sums[i + 1].falling + position[i].falling;
      sums[i].placed_falling = sums[i + 1].placed_falling + double{position[i].place} * position[i].falling;
    }
  }
}

double DiagonalPrior::total_weight(std::size_t j, std::size_t m, std::size_t n) const {
  const Position& at = positions(m)[j];
  const Sums& sums = split_at(j, m, n);
  return sums.rising * at.falling + sums.falling * at.rising;
}

double DiagonalPrior::mean_distance(std::size_t j, std::size_t m, std::size_t n) const {
  const Position& at = positions(m)[j];
  const Sums& sums = split_at(j, m, n);
  const double below = (at.place * sums.rising - sums.placed_rising) * at.falling;
  const double above = (sums.placed_falling - at.place * sums.falling) * at.rising;
  return (below + above) / total_weight(j, m, n);
}

}  // namespace smtnmt
