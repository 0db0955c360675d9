#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <numbers>
#include <string>
#include <string_view>

#include "lm/bigram_filter.h"
#include "lm/state.hh"
#include "lm/virtual_interface.hh"

namespace smtnmt {

// A memory-mapped KenLM binary file of any type. Scores are natural logs. Safe to share between threads.
class LanguageModel {
 public:
  explicit LanguageModel(const std::string& path);

  lm::WordIndex index(std::string_view word) const {
    return model_->BaseVocabulary().Index(StringPiece(word.data(), word.size()));
  }
  lm::WordIndex end_of_sentence() const { return model_->BaseVocabulary().EndSentence(); }
  const LmState& sentence_start() const { return *static_cast<const LmState*>(model_->BeginSentenceMemory()); }
  const LmState& no_context() const { return *static_cast<const LmState*>(model_->NullContextMemory()); }

  struct Step {
    float score;
    int matched;  // The length of the longest n-gram that was found.
  };

  // Scores `word` and moves `state` past it.
  Step advance(LmState& state, lm::WordIndex word) const {
    const lm::FullScoreReturn result = tables_ ? tables_->advance(state, word) : advance_any(state, word);
    return {result.prob * std::numbers::ln10_v<float>, result.ngram_length};
  }

  // What a word pays, beyond its unigram score, that forms no bigram with the last word of `state`.
  static float backoff(const LmState& state);

  // The filter to use for `tokens` more source tokens. The real one is made once it repays the pass over all bigrams.
  const BigramFilter& bigram_filter(std::size_t tokens) const;

  // Null unless the model is in the probing format, and of order 3 or more.
  const ProbingTables* tables() const { return tables_.get(); }

 private:
  lm::FullScoreReturn advance_any(LmState& state, lm::WordIndex word) const;

  std::unique_ptr<lm::base::Model> model_;
  std::unique_ptr<ProbingTables> tables_;
  mutable std::atomic<std::size_t> tokens_ = 0;
  mutable std::once_flag filter_made_;
  mutable BigramFilter filter_;
};

}  // namespace smtnmt
