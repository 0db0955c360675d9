#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"

namespace smtnmt {

// The n-grams of one sentence's references, to count how many of a hypothesis's are among them.
// N-grams are known by a 64-bit hash.
class ReferenceNGrams {
 public:
  static constexpr int kMaxOrder = 6;

  // Units are UTF-8 characters, or else the words between spaces.
  ReferenceNGrams(int order, bool characters);

  void clear();

  // An n-gram may be matched as often as any one reference has it. Returns the length in units.
  int add(std::string_view reference);

  // Adds the matches of each order, from unigrams, to `matches`. Returns the length in units.
  int match(std::string_view hypothesis, std::span<std::int32_t> matches);

 private:
  struct NGram {
    std::uint64_t hash;
    std::int32_t count, used;
  };

  template <class Visit>
  int for_each_ngram(std::string_view text, Visit visit);

  int order_;
  bool characters_;
  std::vector<NGram> ngrams_;
  HashIndex index_;
};

using Texts = std::vector<std::vector<std::string>>;

// For each text of `hypotheses` and each of its lines: the length, and then the matches of each order.
std::vector<std::int32_t> match_ngrams(const Texts& hypotheses, const Texts& references, int order, bool characters,
                                       std::size_t threads);

}  // namespace smtnmt
