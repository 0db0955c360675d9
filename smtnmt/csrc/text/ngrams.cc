#include "text/ngrams.h"

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

#include "base/hash.h"
#include "base/parallel.h"
#include "text/split.h"

namespace smtnmt {

ReferenceNGrams::ReferenceNGrams(int order, bool characters) : order_(order), characters_(characters) {
  if (order < 1 || order > kMaxOrder) throw std::invalid_argument("the order is out of range");
}

void ReferenceNGrams::clear() {
  ngrams_.clear();
  index_.clear();
}

// Calls visit(n, hash) for the n-grams that end at each unit, from n = 0 for one unit, until it returns false.
template <class Visit>
int ReferenceNGrams::for_each_ngram(std::string_view text, Visit visit) {
  for (NGram& ngram : ngrams_) ngram.used = 0;
  std::array<std::uint64_t, kMaxOrder> latest{};
  int length = 0;
  const auto take = [&](std::string_view unit) {
    std::shift_right(latest.begin(), latest.end(), 1);
    latest[0] = std::hash<std::string_view>{}(unit);
    ++length;
    std::uint64_t hash = 0;
    for (int n = 0; n < std::min(length, order_) && visit(n, hash = mix(mix(0, hash), latest[n]));) ++n;
  };
  characters_ ? for_each_character(text, take) : for_each_token(text, take);
  return length;
}

int ReferenceNGrams::add(std::string_view reference) {
  return for_each_ngram(reference, [&](int, std::uint64_t hash) {
    const auto [number, added] = index_.insert(hash, [&](std::uint32_t known) { return ngrams_[known].hash == hash; });
    if (added) ngrams_.push_back({hash, 0, 0});
    NGram& ngram = ngrams_[number];
    ngram.count = std::max(ngram.count, ++ngram.used);
    return true;
  });
}

int ReferenceNGrams::match(std::string_view hypothesis, std::span<std::int32_t> matches) {
  return for_each_ngram(hypothesis, [&](int n, std::uint64_t hash) {
    const std::uint32_t number = index_.find(hash, [&](std::uint32_t known) { return ngrams_[known].hash == hash; });
    if (number == HashIndex::kAbsent) return false;
    matches[n] += ngrams_[number].used++ < ngrams_[number].count;
    return true;
  });
}

std::vector<std::int32_t> match_ngrams(const Texts& hypotheses, const Texts& references, int order, bool characters,
                                       std::size_t threads) {
  const std::size_t lines = references.at(0).size(), width = order + 1;
  std::vector<PerThread<ReferenceNGrams>> known(threads, {order, characters});
  std::vector<std::int32_t> counts(hypotheses.size() * lines * width);
  const auto count_line = [&](std::size_t line, std::size_t thread) {
    known[thread].clear();
    for (const auto& text : references) known[thread].add(text.at(line));
    for (std::size_t k = 0; k < hypotheses.size(); ++k) {
      const std::span row(&counts[(k * lines + line) * width], width);
      row[0] = known[thread].match(hypotheses[k].at(line), row.subspan(1));
    }
  };
  parallel_for(lines, threads, count_line, 64);
  return counts;
}

}  // namespace smtnmt
