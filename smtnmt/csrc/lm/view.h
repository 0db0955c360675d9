#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/links.h"
#include "text/vocabulary.h"

namespace smtnmt {

// What is left of a word: its last letters or, where there are labels, its own label or else that of those letters.
class Factor {
 public:
  // `labelled` has a line for each word: the word, a space, and its label. An `ending` of 0 keeps the whole word.
  Factor(std::string_view labelled, std::size_t ending);

  std::string_view operator()(std::string_view word) const;

 private:
  Vocabulary words_;
  std::vector<std::string> labels_;
  std::size_t ending_;
};

// The tokens that a language model sees in place of the target words, one for each. With a `source` factor, a token
// holds the source words that it is linked to as well (Niehues et al. 2011).
struct View {
  using Words = std::span<const std::string_view>;

  Factor target;
  std::optional<Factor> source;

  // Appends each token with a space before it. The links are sorted, and lie within the words.
  void append(Words source_words, Words target_words, std::span<const Link> links, std::string& out) const;
};

}  // namespace smtnmt
