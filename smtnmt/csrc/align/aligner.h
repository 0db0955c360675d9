#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/diagonal_prior.h"
#include "text/rows.h"

namespace smtnmt {

// p(generated word | given word), with one sparse column for each generated word.
// The given word with the id `given_words` is the null word.
struct Lexicon {
  Rows given;
  std::span<float> probabilities;  // Parallel to given.values.
};

// What a pair of words gets that a lexicon lacks, and the least that one holds.
inline constexpr float kLeastProbability = 1e-30f;

// The passes of expectation maximisation for one direction of the model of Dyer et al. 2013.
//
// Each pass goes word type by word type, not sentence by sentence. A generated word's column is spread into a dense
// array, all its occurrences are handled, and the column is gathered again. So there are no hash look-ups and no
// locks, the lexicon is read in order, and the result does not depend on the number of threads.
class Aligner {
 public:
  // `occurrences` is working space with one element for each generated token. All arrays are the caller's.
  Aligner(Rows given, Rows generated, std::size_t given_words, std::size_t generated_words,
          std::span<std::uint64_t> occurrences, double null_probability, std::size_t threads);

  // The starts of the columns of a lexicon that holds every pair of words that meet in a sentence pair.
  std::vector<std::uint64_t> column_starts() const;
  void fill_columns(std::span<const std::uint64_t> starts, std::span<WordId> given) const;

  // One iteration, with a variational Bayes update under a Dirichlet prior of `alpha`.
  // Returns the posterior's mean distance from the diagonal for each generated token. As in fast_align, this one
  // figure counts generated words from 0. That keeps the tension low on short sentences, and links agree with its.
  double iterate(const Lexicon& lexicon, double tension, double alpha) const;

  // The same mean under the prior alone. The two are equal at the best tension.
  double prior_distance(double tension) const;

  // For each generated token, 1 + the position of its most probable given word, or 0 for the null word.
  void best_links(const Lexicon& lexicon, double tension, std::span<std::uint16_t> links) const;

 private:
  struct Shape {
    std::uint32_t given, generated;
    std::uint64_t count;
  };

  template <class Visit>
  void for_each_occurrence(WordId word, Visit visit) const;
  template <class Visit>
  void for_each_column(Visit visit) const;

  Rows given_, generated_;
  WordId null_word_;
  std::vector<std::uint64_t> occurrence_starts_;
  std::span<std::uint64_t> occurrences_;  // Sentence << 16 | position, grouped by word.
  std::vector<Shape> shapes_;
  std::vector<bool> lengths_;
  float null_probability_;
  std::size_t threads_;
};

}  // namespace smtnmt
