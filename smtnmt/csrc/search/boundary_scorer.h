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
// Mostly the two words at the boundary form no bigram. Then a model adds the context's backoff, and the option's own
// state follows, without a look at the model. The models take turns, and those that are left count with their gains,
// so most options fail before the last. Answers are shared between all hypotheses of a sentence.
class BoundaryScorer {
 public:
  struct Result {
    // The least that the estimate came to from turn to turn. An option fails by this, and not by its score, so that
    // what the filters and the memo happen to know never changes a translation.
    float estimate;
    float score = 0;
    const Context* context = nullptr;  // Null if turns are left. Valid until the next sentence.
  };

  BoundaryScorer(const Model& model, const std::vector<float>& weights) : model_(model), weights_(weights) {}

  // Returns the context at the start of a sentence of `length` words.
  const Context* start_sentence(std::size_t length);

  // What is known without the models. If that is not all, and reaches `needed`, the n-grams that `score` will need
  // are on their way from memory.
  Result look_ahead(const Context& context, const Option& option, float needed) const {
    Result known{option.gain};
    if (!filters_[0]->may_contain(context.bigram_key ^ option.bigram_key)) {
      if (filters_.size() == 1) return {std::min(option.gain, context.backoff), context.backoff, &option.context};
      if (const float estimate = context.backoff + option.later_gains[0]; estimate < needed) return {estimate};
    }
    const std::uint64_t key = memo_key(context, option);
    if (const Remembered& slot = memo_[key % kMemoSlots]; slot.key == key) known = slot.result;
    if (!known.context && known.estimate >= needed) prefetch(context, option);
    return known;
  }

  // Stops as soon as the estimate is below `needed`.
  Result score(const Context& context, const Option& option, float needed);

  float end_of_sentence(const Context& context) const;

 private:
  static constexpr std::size_t kMemoSlots = 1 << 13;

  struct Remembered {
    std::uint64_t key = 0;
    Result result{0};
  };
  struct StoredContext {
    Context context;
    std::vector<LmState> states;
  };

  std::uint64_t memo_key(const Context& context, const Option& option) const {
    return mix(context.hash + salt_, reinterpret_cast<std::uintptr_t>(&option));
  }
  bool may_join(std::size_t k, const LmState& state, const Option& option) const;
  void prefetch(const Context& context, const Option& option) const;
  float cross(std::size_t k, const LmState& before, const Option& option, bool& reaches_back);
  const Context* store(const std::vector<LmState>& states);

  const Model& model_;
  const std::vector<float>& weights_;
  std::vector<const BigramFilter*> filters_;
  std::vector<Remembered> memo_ = std::vector<Remembered>(kMemoSlots);
  std::uint64_t salt_ = 0;  // A new one forgets the last sentence.
  std::vector<LmState> states_;
  std::deque<StoredContext> contexts_;  // Reused from sentence to sentence.
  HashIndex context_index_;
};

}  // namespace smtnmt
