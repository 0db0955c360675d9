#include "tune/bleu.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/hash.h"
#include "text/split.h"

namespace smtnmt {
namespace {

// Calls visit(n, hash) for the n-grams that end at each word, from n = 0 for one word, until it returns false.
// Returns the number of words.
template <class Visit>
int for_each_ngram(std::string_view text, Visit visit) {
  std::array<std::uint64_t, BleuCounts::kOrder> latest{};
  int length = 0;
  for_each_token(text, [&](std::string_view word) {
    std::shift_right(latest.begin(), latest.end(), 1);
    latest[0] = std::hash<std::string_view>{}(word);
    ++length;
    std::uint64_t hash = 0;
    for (int n = 0; n < std::min(length, BleuCounts::kOrder) && visit(n, hash = mix(hash, latest[n]));) ++n;
  });
  return length;
}

}  // namespace

double BleuCounts::bleu_power(std::size_t reference_length) const {
  if (!totals[0]) return 0;
  double matched = 1, total = 1;
  for (int n = 0; n < kOrder; ++n) {
    matched *= std::max<double>(matches[n], 0.1);
    total *= std::max(totals[n], 1);
  }
  const double shortfall = 1.0 * reference_length / totals[0] - 1;
  return shortfall > 0 ? matched / total * std::exp(-kOrder * shortfall) : matched / total;
}

Reference::Reference(std::string_view text) {
  length_ = for_each_ngram(text, [&](int, std::uint64_t hash) {
    const auto [number, added] = index_.insert(hash, [&](std::uint32_t known) { return ngrams_[known].hash == hash; });
    if (added) ngrams_.push_back({hash, 0, 0});
    return ++ngrams_[number].count;
  });
}

BleuCounts Reference::compare(std::string_view hypothesis) {
  for (NGram& ngram : ngrams_) ngram.used = 0;
  BleuCounts counts;
  const int length = for_each_ngram(hypothesis, [&](int n, std::uint64_t hash) {
    const std::uint32_t number = index_.find(hash, [&](std::uint32_t known) { return ngrams_[known].hash == hash; });
    if (number == HashIndex::kAbsent) return false;
    counts.matches[n] += ngrams_[number].used++ < ngrams_[number].count;
    return true;
  });
  for (int n = 0; n < BleuCounts::kOrder; ++n) counts.totals[n] = std::max(0, length - n);
  return counts;
}

}  // namespace smtnmt
