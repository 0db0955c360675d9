#include "tune/line_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace smtnmt {
namespace {

// An interval narrower than this would not survive rounding the weights.
constexpr double kNarrowest = 1e-6;
// How far to go into an interval that has no other end.
constexpr double kOpenEndMargin = 0.1;

}  // namespace

LineSearch::LineSearch(const Pool& pool, const std::vector<float>& weights) : pool_(pool) {
  std::size_t hypotheses = 0;
  for (const Pool::List& list : pool.lists()) {
    if (list.counts.empty()) throw std::invalid_argument("an n-best list is empty");
    hypotheses += list.counts.size();
  }
  scores_.resize(hypotheses);
  move(weights, 1);
}

std::span<const float> LineSearch::project(const Pool::List& list, const std::vector<float>& direction) {
  if (direction.size() != pool_.feature_count()) throw std::invalid_argument("one weight for each feature is needed");
  if (std::ranges::count(direction, 0) + 1 == std::ssize(direction)) {
    if (const auto axis = std::ranges::find(direction, 1); axis != direction.end()) {
      return list.features[axis - direction.begin()];
    }
  }
  list.scores(direction, projection_);
  return projection_;
}

void LineSearch::move(const std::vector<float>& direction, double step) {
  float* score = scores_.data();
  for (const Pool::List& list : pool_.lists()) {
    for (const float slope : project(list, direction)) *score++ += static_cast<float>(step) * slope;
  }
}

LineSearch::Result LineSearch::best_step(const std::vector<float>& direction) {
  BleuCounts counts;
  crossings_.clear();
  const float* scores = scores_.data();
  const std::size_t feature = std::ranges::max_element(direction) - direction.begin();
  for (const Pool::List& list : pool_.lists()) {
    // Each list's values lie in a place of their own, where the processor does not look ahead.
    if (&list != &pool_.lists().back()) {
      const std::vector<float>& next = (&list + 1)->features.at(feature);
      for (std::size_t k = 0; k < next.size(); k += 16) __builtin_prefetch(&next[k]);
    }
    const auto segments = envelope_(project(list, direction), {scores, list.counts.size()});
    scores += list.counts.size();
    counts += list.counts[segments[0].line];
    for (std::size_t k = 1; k < segments.size(); ++k) {
      BleuCounts change = list.counts[segments[k].line];
      change -= list.counts[segments[k - 1].line];
      if (change != BleuCounts()) crossings_.push_back({segments[k].start, change});
    }
  }
  std::ranges::sort(crossings_, {}, &Crossing::step);

  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Result best{0, -1};
  const auto consider = [&](double from, double to) {
    if (to - from < kNarrowest) return;
    const double power = counts.bleu_power(pool_.reference_length());
    if (power < best.bleu) return;
    const double step = from < -kNarrowest / 2 && kNarrowest / 2 < to ? 0
                        : from == -kInfinity                          ? to - kOpenEndMargin
                        : to == kInfinity                             ? from + kOpenEndMargin
                                                                      : (from + to) / 2;
    if (power > best.bleu || std::abs(step) < std::abs(best.step)) best = {step, power};
  };
  double from = -kInfinity;
  for (const Crossing& crossing : crossings_) {
    consider(from, crossing.step);
    counts += crossing.change;
    from = crossing.step;
  }
  consider(from, kInfinity);
  return {best.step, std::pow(best.bleu, 1.0 / BleuCounts::kOrder)};
}

}  // namespace smtnmt
