#pragma once

#include <cstdint>
#include <vector>

#include "lm/probing_tables.h"

namespace smtnmt {

// A Bloom filter of a language model's bigrams. Most pairs of words that meet at a phrase boundary are no bigram,
// and this says so with one load from a table a tenth the size of KenLM's.
class BigramFilter {
 public:
  // Lets every pair pass.
  BigramFilter() = default;

  explicit BigramFilter(const ProbingTables& tables);

  // KenLM's hash of a bigram is the exclusive or of these two.
  static std::uint64_t first_key(lm::WordIndex word) { return ProbingTables::extended(0, word); }
  static std::uint64_t second_key(lm::WordIndex word) { return ProbingTables::extended(word, 0) ^ first_key(0); }

  bool may_contain(std::uint64_t key) const { return (blocks_[key >> shift_] & bits(key)) == bits(key); }

 private:
  static std::uint64_t bits(std::uint64_t key) {
    constexpr std::uint64_t kOne = 1;
    return kOne << (key >> 14 & 63) | kOne << (key >> 20 & 63) | kOne << (key >> 26 & 63);
  }

  std::vector<std::uint64_t> blocks_ = {~std::uint64_t{0}, ~std::uint64_t{0}};
  int shift_ = 63;
};

}  // namespace smtnmt
