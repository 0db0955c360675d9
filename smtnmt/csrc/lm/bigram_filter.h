#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lm/binary_format.hh"
#include "lm/model.hh"

namespace smtnmt {

// KenLM settings that map a file without reading it, and print nothing.
lm::ngram::Config lazy_loading();

// The hash table of bigrams inside a KenLM file in the probing format. KenLM itself cannot list its n-grams.
class BigramTable {
 public:
  using Entry = lm::ngram::BackoffValue::ProbingEntry;

  explicit BigramTable(const std::string& path);

  // Free slots have the key 0. Empty for a bigram model, since the highest order has another layout.
  std::span<const Entry> entries() const { return entries_; }

 private:
  lm::ngram::BinaryFormat file_;
  std::span<const Entry> entries_;
};

// A Bloom filter of a language model's bigrams. Most pairs of words that meet at a phrase boundary are no bigram,
// and this says so with one load from a table a tenth the size of KenLM's.
class BigramFilter {
 public:
  // Lets every pair pass.
  BigramFilter() = default;

  explicit BigramFilter(const BigramTable& bigrams);

  // KenLM's hash of a bigram is the exclusive or of these two.
  static std::uint64_t first_key(lm::WordIndex word);
  static std::uint64_t second_key(lm::WordIndex word);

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
