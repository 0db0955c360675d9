#include "tune/expectation.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

#include "base/parallel.h"

namespace smtnmt {
namespace {

// Less likely hypotheses count as impossible, which spares looking at most of them.
constexpr float kLeastLogOdds = -14;

// Calls visit(position, count).
template <class Visit>
void for_each_count(const Pool::List& list, std::size_t hypothesis, Visit visit) {
  const BleuCounts& words = list.counts[hypothesis];
  const ChrfCounts& characters = list.character_counts[hypothesis];
  std::size_t position = 0;
  for (const std::int32_t count : words.matches) visit(position++, count);
  for (const std::int32_t count : words.totals) visit(position++, count);
  for (const std::int32_t count : characters.matches) visit(position++, count);
  for (int n = 0; n < ChrfCounts::kOrder; ++n) visit(position++, std::max(0, characters.length - n));
}

constexpr std::size_t kCounts = 2 * (BleuCounts::kOrder + ChrfCounts::kOrder);

}  // namespace

Expectation::Expectation(const Pool& pool, std::size_t threads)
    : pool_(pool), threads_(threads), probabilities_(pool.lists().size()) {
  for (const Pool::List& list : pool.lists()) {
    if (list.character_counts.empty()) throw std::invalid_argument("an n-best list has no counts of characters");
  }
}

// Calls fill(list number, row) on any thread, and sums the rows in order.
template <class Fill>
std::vector<double> Expectation::sum_over_lists(std::size_t size, Fill fill) const {
  std::vector<double> rows(size * pool_.lists().size()), sums(size);
  parallel_for(pool_.lists().size(), threads_, [&](std::size_t k, std::size_t) { fill(k, &rows[k * size]); }, 32);
  for (std::size_t at = 0; at < rows.size(); ++at) sums[at % size] += rows[at];
  return sums;
}

std::vector<double> Expectation::counts(const std::vector<float>& weights) {
  if (weights.size() != pool_.feature_count()) throw std::invalid_argument("one weight for each feature is needed");
  return sum_over_lists(kCounts, [&](std::size_t number, double* row) {
    const Pool::List& list = pool_.lists()[number];
    std::vector<float>& chances = probabilities_[number];
    list.scores(weights, chances);
    const float best = std::ranges::max(chances);
    float total = 0;
    for (float& chance : chances) total += chance = chance - best < kLeastLogOdds ? 0 : std::exp(chance - best);
    for (std::size_t k = 0; k < chances.size(); ++k) {
      if (!chances[k]) continue;
      const float chance = chances[k] /= total;
      for_each_count(list, k, [&](std::size_t position, std::int32_t count) { row[position] += chance * count; });
    }
  });
}

std::vector<double> Expectation::gradient(const std::vector<float>& slopes) const {
  if (slopes.size() != kCounts) throw std::invalid_argument("one slope for each count is needed");
  return sum_over_lists(pool_.feature_count(), [&](std::size_t number, double* row) {
    const Pool::List& list = pool_.lists()[number];
    const std::vector<float>& chances = probabilities_[number];
    std::vector<std::pair<std::size_t, double>> gains;
    double mean = 0;
    for (std::size_t k = 0; k < chances.size(); ++k) {
      if (!chances[k]) continue;
      double gain = 0;
      for_each_count(list, k, [&](std::size_t position, std::int32_t count) { gain += slopes[position] * count; });
      mean += chances[k] * gains.emplace_back(k, gain).second;
    }
    for (auto& [k, gain] : gains) gain = chances[k] * (gain - mean);
    for (const std::vector<float>& values : list.features) {
      double sum = 0;
      for (const auto& [k, gain] : gains) sum += gain * (values[k] - values[0]);
      *row++ = sum;
    }
  });
}

}  // namespace smtnmt
