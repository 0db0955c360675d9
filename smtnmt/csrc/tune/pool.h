#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "search/decoder.h"
#include "tune/bleu.h"

namespace smtnmt {

// The n-best lists of all rounds of tuning, merged, as features and BLEU counts.
class Pool {
 public:
  struct List {
    Reference reference;
    std::vector<std::vector<float>> features;  // By feature, then by hypothesis.
    std::vector<BleuCounts> counts = {};
    std::string reference_characters = {};
    std::vector<ChrfCounts> character_counts = {};  // Only on request.
    std::vector<std::uint64_t> hashes = {};
    HashIndex index = HashIndex();

    // Of each hypothesis.
    void scores(const std::vector<float>& weights, std::vector<float>& out) const;
  };

  struct Merge {
    std::size_t added;  // Hypotheses that were new.
    double bleu;        // Of the first of each list, from 0 to 1.
  };

  // BLEU counts whole words: a token that ends in `joiner`, if that is not empty, makes one with the next.
  Pool(const std::vector<std::string>& references, std::size_t features, std::string joiner, bool count_characters);

  // One list for each reference.
  Merge merge(const NBestLists& nbest, std::size_t threads);

  const std::vector<List>& lists() const { return lists_; }
  std::size_t feature_count() const { return features_; }
  std::size_t reference_length() const { return reference_length_; }
  // How many character n-grams of each order the references have.
  std::array<std::size_t, ChrfCounts::kOrder> reference_characters() const;

 private:
  std::string whole_words(std::string_view text) const;
  std::string characters(std::string_view text) const;

  std::string joiner_;
  bool count_characters_;
  std::vector<List> lists_;
  std::size_t features_, reference_length_ = 0;
};

}  // namespace smtnmt
