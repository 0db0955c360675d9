#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "base/hash.h"
#include "base/hash_index.h"
#include "search/option.h"

namespace smtnmt {

// What the language models add to an option's score, given the words before it.
//
// Mostly the two words at the boundary form no bigram. Then the answer is the context's backoff, and the option's own
// context follows, without a look at the model. The other answers are shared between all hypotheses of a sentence.
class BoundaryScorer {
 public:
  struct Result {
    float score;
    const Context* context;  // Valid until the next sentence.
  };

  BoundaryScorer(const Model& model, const std::vector<float>& weights) : model_(model), weights_(weights) {}

  // Returns the context at the start of a sentence of `length` words.
  const Context* start_sentence(std::size_t length);

  // The answer where it is known without the model, and otherwise one without a context. In that case the n-grams
  // that `score` will need are on their way from memory.
  Result look_ahead(const Context& context, const Option& option) const {
    if (filter_ && !filter_->may_contain(context.bigram_key ^ option.bigram_key))
      return {context.backoff, &option.context};
    const std::uint64_t key = memo_key(context, option);
    if (const Remembered& slot = memo_[key % kMemoSlots]; slot.key == key) return slot.result;
    if (tables_) prefetch(*context.states, option);
    return {0, nullptr};
  }

  Result score(const Context& context, const Option& option);

  float end_of_sentence(const Context& context) const;

 private:
  static constexpr std::size_t kMemoSlots = 1 << 13;

  struct Remembered {
    std::uint64_t key = 0;
    Result result;
  };
  struct StoredContext {
    Context context;
    std::vector<LmState> states;
  };

  std::uint64_t memo_key(const Context& context, const Option& option) const {
    return mix(context.hash + salt_, reinterpret_cast<std::uintptr_t>(&option));
  }
  void prefetch(const LmState& state, const Option& option) const;
  const Context* store(const std::vector<LmState>& states);

  const Model& model_;
  const std::vector<float>& weights_;
  const BigramFilter* filter_ = nullptr;
  const ProbingTables* tables_ = nullptr;  // Of the first model.
  std::vector<Remembered> memo_ = std::vector<Remembered>(kMemoSlots);
  std::uint64_t salt_ = 0;  // A new one forgets the last sentence.
  std::vector<LmState> states_;
  std::deque<StoredContext> contexts_;  // Reused from sentence to sentence.
  HashIndex context_index_;
};

}  // namespace smtnmt
