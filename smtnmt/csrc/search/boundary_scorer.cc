#include "search/boundary_scorer.h"

namespace smtnmt {

const Context* BoundaryScorer::start_sentence(std::size_t length) {
  const auto& languages = model_.language_models;
  if (languages.size() == 1) filter_ = &languages[0]->bigram_filter(length);
  tables_ = languages[0]->tables();
  salt_ += 0x9e3779b97f4a7c15;
  context_index_.clear();
  states_.clear();
  for (const auto& language : languages) states_.push_back(language->sentence_start());
  return store(states_);
}

const Context* BoundaryScorer::store(const std::vector<LmState>& states) {
  const Context context = Context::of(states.data(), model_, weights_);
  const auto [number, added] = context_index_.insert(
      context.hash, [&](std::uint32_t known) { return contexts_[known].context.hash == context.hash; });
  if (number == contexts_.size()) contexts_.emplace_back();
  StoredContext& stored = contexts_[number];
  if (added) {
    stored.states = states;
    stored.context = context;
    stored.context.states = stored.states.data();
  }
  return &stored.context;
}

// The bigram and the trigrams that cross the boundary. Longer n-grams are seldom reached.
void BoundaryScorer::prefetch(const LmState& state, const Option& option) const {
  if (!state.length) return;
  const lm::WordIndex first = option.words[0].id;
  const std::uint64_t bigram = ProbingTables::extended(first, state.words[0]);
  tables_->prefetch(2, bigram);
  if (state.length > 1) tables_->prefetch(3, ProbingTables::extended(bigram, state.words[1]));
  if (option.length == 1) return;
  const std::uint64_t inner = ProbingTables::extended(option.words[1].id, first);
  tables_->prefetch(2, inner);
  tables_->prefetch(3, ProbingTables::extended(inner, state.words[0]));
}

BoundaryScorer::Result BoundaryScorer::score(const Context& context, const Option& option) {
  float total = 0;
  bool reaches_back = false;
  for (std::size_t k = 0; k < states_.size(); ++k) {
    LmState& state = states_[k] = context.states[k];
    const LmWord* words = option.words + k * option.length;
    float change = 0;
    // Once the state holds only words of the phrase, the rest scores as it does in isolation.
    std::uint32_t done = 0;
    for (; done < option.length && state.length > done; ++done) {
      const LanguageModel::Step step = model_.language_models[k]->advance(state, words[done].id);
      // The same sum as the filter's short cut, so that its use never changes a rounding.
      const bool backs_off = !done && step.matched == 1;
      change += backs_off ? LanguageModel::backoff(context.states[k]) : step.score - words[done].score;
    }
    if (state.length > done) {
      reaches_back = true;
    } else if (states_.size() > 1) {
      state = option.context.states[k];
    }
    total += weights_[model_.language_model(k)] * change;
  }
  const Result result{total, reaches_back ? store(states_) : &option.context};
  const std::uint64_t key = memo_key(context, option);
  memo_[key % kMemoSlots] = {key, result};
  return result;
}

float BoundaryScorer::end_of_sentence(const Context& context) const {
  float total = 0;
  for (std::size_t k = 0; k < states_.size(); ++k) {
    const LanguageModel& language = *model_.language_models[k];
    LmState state = context.states[k];
    total += weights_[model_.language_model(k)] * language.advance(state, language.end_of_sentence()).score;
  }
  return total;
}

}  // namespace smtnmt
