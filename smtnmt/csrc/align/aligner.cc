#include "align/aligner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/parallel.h"

namespace smtnmt {
namespace {

constexpr std::size_t kWordsAtATime = 32;

// Sums across threads are made in fixed point, where their order does not matter.
constexpr double kFixedPoint = 1 << 28;

double exp_digamma(double x) {
  double shift = 0;
  for (; x < 4; ++x) shift += 1 / x;
  const double centre = x - 0.5, inverse = 1 / centre;
  const double series = centre + inverse * (1.0 / 24 - inverse * inverse * (37.0 / 5760));
  return shift ? series * std::exp(-shift) : series;
}

}  // namespace

Aligner::Aligner(Rows given, Rows generated, std::size_t given_words, std::size_t generated_words,
                 std::span<std::uint64_t> occurrences, double null_probability, std::size_t threads)
    : given_(given),
      generated_(generated),
      null_word_(given_words),
      occurrence_starts_(generated_words + 1),
      occurrences_(occurrences),
      lengths_(kMaxAlignedLength + 1),
      null_probability_(null_probability),
      threads_(threads) {
  std::unordered_map<std::uint32_t, std::size_t> shape_numbers;
  for (std::size_t pair = 0; pair < given.size(); ++pair) {
    const std::uint32_t n = given[pair].size(), m = generated[pair].size();
    if (!n || !m) continue;
    lengths_.at(n) = lengths_.at(m) = true;
    const auto [shape, added] = shape_numbers.try_emplace(n << 16 | m, shapes_.size());
    if (added) shapes_.push_back({n, m, 0});
    ++shapes_[shape->second].count;
    for (const WordId word : generated[pair]) ++occurrence_starts_[word + 1];
  }
  std::partial_sum(occurrence_starts_.begin(), occurrence_starts_.end(), occurrence_starts_.begin());
  std::vector<std::uint64_t> next = occurrence_starts_;
  for (std::size_t pair = 0; pair < given.size(); ++pair) {
    if (given[pair].empty()) continue;
    const Phrase words = generated[pair];
    for (std::size_t j = 0; j < words.size(); ++j) occurrences_[next[words[j]]++] = pair << 16 | j;
  }
}

// Calls visit(pair, position). Sentences come in no useful order, so they are fetched ahead.
template <class Visit>
void Aligner::for_each_occurrence(WordId word, Visit visit) const {
  const std::uint64_t last = occurrence_starts_.back() - 1;
  for (std::uint64_t at = occurrence_starts_[word]; at < occurrence_starts_[word + 1]; ++at) {
    const std::uint64_t far = occurrences_[std::min(at + 12, last)] >> 16;
    const std::uint64_t near = occurrences_[std::min(at + 5, last)] >> 16;
    __builtin_prefetch(&given_.starts[far]);
    __builtin_prefetch(&generated_.starts[far]);
    __builtin_prefetch(given_[near].data());
    __builtin_prefetch(&given_[near].back());
    visit(occurrences_[at] >> 16, occurrences_[at] & 0xffff);
  }
}

// Calls visit(word, column) with the distinct given words that each generated word meets.
template <class Visit>
void Aligner::for_each_column(Visit visit) const {
  std::vector<std::vector<WordId>> last_met(threads_), columns(threads_);
  const auto collect = [&](WordId word, std::size_t thread) {
    last_met[thread].resize(null_word_, ~WordId{0});
    columns[thread].resize(null_word_ + 2);
    WordId *met = last_met[thread].data(), *column = columns[thread].data();
    std::size_t size = 0;
    column[size++] = null_word_;
    for_each_occurrence(word, [&](std::size_t pair, std::size_t) {
      for (const WordId other : given_[pair]) {
        column[size] = other;
        size += met[other] != word;
        met[other] = word;
      }
    });
    visit(word, Phrase(column, size));
  };
  parallel_for(occurrence_starts_.size() - 1, threads_, collect, kWordsAtATime);
}

std::vector<std::uint64_t> Aligner::column_starts() const {
  std::vector<std::uint64_t> starts(occurrence_starts_.size());
  for_each_column([&](WordId word, Phrase column) { starts[word + 1] = column.size(); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

void Aligner::fill_columns(std::span<const std::uint64_t> starts, std::span<WordId> given) const {
  for_each_column([&](WordId word, Phrase column) { std::ranges::copy(column, &given[starts[word]]); });
}

double Aligner::iterate(const Lexicon& lexicon, double tension, double alpha) const {
  struct Cell {
    double count;
    float probability;
  };
  struct Sums {
    std::vector<Cell> cells;
    std::vector<std::uint64_t> totals;
    std::vector<float> joint = std::vector<float>(kMaxAlignedLength);
    std::uint64_t distance = 0;
  };
  const DiagonalPrior prior(tension, lengths_);
  const float null_odds = null_probability_ / (1 - null_probability_);
  std::vector<PerThread<Sums>> all_sums(threads_);

  const auto expect = [&](WordId word, std::size_t thread) {
    Sums& sums = all_sums[thread];
    sums.cells.resize(null_word_ + 1);
    sums.totals.resize(null_word_ + 1);
    Cell* cells = sums.cells.data();
    float* joint = sums.joint.data();
    const Phrase column = lexicon.given[word];
    float* values = &lexicon.probabilities[lexicon.given.starts[word]];
    for (std::size_t k = 0; k < column.size(); ++k) cells[column[k]] = {alpha, values[k]};
    double distance = 0;
    for_each_occurrence(word, [&](std::size_t pair, std::size_t j) {
      const Phrase words = given_[pair];
      const std::size_t n = words.size(), m = generated_[pair].size();
      const DiagonalPrior::Position *positions = prior.positions(n), here = prior.positions(m)[j];
      const float unlinked = cells[null_word_].probability * null_odds * prior.total_weight(j, m, n);
      const float place_before = here.place - prior.positions(m)[0].place;
      float total = unlinked, weighted_distance = 0;
      for (std::size_t i = 0; i < n; ++i) {
        joint[i] = cells[words[i]].probability * DiagonalPrior::weight(positions[i], here);
        total += joint[i];
        weighted_distance += joint[i] * std::abs(positions[i].place - place_before);
      }
      const double scale = 1.0 / total;
      for (std::size_t i = 0; i < n; ++i) cells[words[i]].count += joint[i] * scale;
      cells[null_word_].count += unlinked * scale;
      distance += weighted_distance * scale;
    });
    sums.distance += static_cast<std::int64_t>(distance * kFixedPoint);
    for (std::size_t k = 0; k < column.size(); ++k) {
      values[k] = cells[column[k]].count;
      sums.totals[column[k]] += static_cast<std::int64_t>(cells[column[k]].count * kFixedPoint);
    }
  };
  parallel_for(lexicon.given.size(), threads_, expect, kWordsAtATime);

  std::uint64_t distance = 0;
  std::vector<std::uint64_t> totals(null_word_ + 1);
  for (const Sums& sums : all_sums) {
    distance += sums.distance;
    for (std::size_t word = 0; word < sums.totals.size(); ++word) totals[word] += sums.totals[word];
  }
  std::vector<double> scales(totals.size());
  for (std::size_t word = 0; word < totals.size(); ++word) {
    if (totals[word]) scales[word] = 1 / exp_digamma(totals[word] / kFixedPoint);
  }
  const auto maximise = [&](std::size_t at, std::size_t) {
    float& value = lexicon.probabilities[at];
    value = std::clamp<double>(exp_digamma(value) * scales[lexicon.given.values[at]], kLeastProbability, 1);
  };
  parallel_for(lexicon.probabilities.size(), threads_, maximise, 1 << 14);
  return distance / kFixedPoint / std::max<std::uint64_t>(1, occurrence_starts_.back());
}

double Aligner::prior_distance(double tension) const {
  const DiagonalPrior prior(tension, lengths_);
  double distance = 0;
  for (const auto& [n, m, count] : shapes_) {
    for (std::size_t j = 0; j < m; ++j) distance += count * prior.mean_distance(j, m, n);
  }
  return distance / std::max<std::uint64_t>(1, occurrence_starts_.back());
}

void Aligner::best_links(const Lexicon& lexicon, double tension, std::span<std::uint16_t> links) const {
  const DiagonalPrior prior(tension, lengths_);
  const float null_odds = null_probability_ / (1 - null_probability_);
  std::vector<std::vector<float>> dense(threads_);
  std::ranges::fill(links, 0);
  const auto link = [&](WordId word, std::size_t thread) {
    dense[thread].resize(null_word_ + 1, kLeastProbability);
    float* probabilities = dense[thread].data();
    const Phrase column = lexicon.given[word];
    for (std::size_t k = 0; k < column.size(); ++k) {
      probabilities[column[k]] = lexicon.probabilities[lexicon.given.starts[word] + k];
    }
    for_each_occurrence(word, [&](std::size_t pair, std::size_t j) {
      const Phrase words = given_[pair];
      const std::size_t n = words.size(), m = generated_[pair].size();
      const DiagonalPrior::Position *positions = prior.positions(n), here = prior.positions(m)[j];
      float best = probabilities[null_word_] * null_odds * prior.total_weight(j, m, n);
      std::size_t choice = 0;
      for (std::size_t i = 0; i < n; ++i) {
        const float joint = probabilities[words[i]] * DiagonalPrior::weight(positions[i], here);
        choice = joint > best ? i + 1 : choice;
        best = std::max(best, joint);
      }
      links[generated_.starts[pair] + j] = choice;
    });
    for (const WordId other : column) probabilities[other] = kLeastProbability;
  };
  parallel_for(lexicon.given.size(), threads_, link, kWordsAtATime);
}

}  // namespace smtnmt
