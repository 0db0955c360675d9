#pragma once

#include <cstdint>
#include <vector>

#include "base/hash_index.h"
#include "phrases/record.h"
#include "text/vocabulary.h"

namespace smtnmt {

// A word-aligned corpus.
struct Bitext {
  Rows source, target, links;
};

// Word translation probabilities in both directions, by counting links. Unlinked words go with the null word.
class WordTable {
 public:
  // What one language's words are counted as: themselves, or else their `stems`, which are numbered below its size.
  struct Keys {
    Keys(const Vocabulary& words, std::span<const WordId> word_stems = {});
    WordId operator()(WordId word) const { return stems.empty() ? word : stems[word]; }

    std::span<const WordId> stems;
    WordId null, size;
  };

  WordTable(const Bitext& bitext, Keys source_keys, Keys target_keys);

  // Natural logs.
  struct Weights {
    float source_given_target, target_given_source;
  };

  // The lexical weights of Koehn et al. 2003. The pair must come from the corpus that was counted.
  Weights lexical_weights(const Record& pair) const;

 private:
  struct Entry {
    std::uint64_t words;
    std::uint32_t count;
    float source_given_target, target_given_source;
  };

  const Entry& find(WordId source, WordId target) const;

  Keys source_, target_;
  std::vector<Entry> entries_;
  HashIndex index_;
};

}  // namespace smtnmt
