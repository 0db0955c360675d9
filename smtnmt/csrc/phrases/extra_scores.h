#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "phrases/word_table.h"

namespace smtnmt {

// By word id.
struct WordForms {
  std::span<const WordId> stems;
  Rows letters;
};

// Scores that tell a sound phrase pair from a chance one where counts are small. In this order: the two lexical weights
// of the stems; the reciprocals of the pair's, the source's and the target's counts; the unlinked words of each side;
// how alike the target words and their linked source words are spelt; the copied words; and the target's letters, in
// fives.
class ExtraScores {
 public:
  static constexpr std::size_t kCount = 10;
  static constexpr float kLettersInAWord = 5;

  ExtraScores(const Bitext& bitext, const Vocabulary& source, const Vocabulary& target, std::array<WordForms, 2> forms);

  void append(const Record& pair, std::array<std::uint64_t, 3> counts, std::vector<float>& scores) const;

 private:
  std::array<WordForms, 2> forms_;
  WordTable stems_;
};

}  // namespace smtnmt
