#include "lm/language_model.h"

#include <numeric>

#include "base/error.h"
#include "lm/model.hh"

namespace smtnmt {

LanguageModel::LanguageModel(const std::string& path) {
  try {
    lm::ngram::ModelType type;
    if (!lm::ngram::RecognizeBinary(path.c_str(), type)) throw InputError("this is not a KenLM binary file.");
    model_.reset(lm::ngram::LoadVirtual(path.c_str(), lazy_loading()));
    if (type == lm::ngram::PROBING && model_->Order() > 2) tables_ = std::make_unique<ProbingTables>(path);
  } catch (const util::Exception& error) {
    const std::string_view report = error.what();  // Its first line is a place in KenLM's source.
    throw InputError("KenLM cannot load it: " + std::string(report.substr(report.find('\n') + 1)));
  }
}

lm::FullScoreReturn LanguageModel::advance_any(LmState& state, lm::WordIndex word) const {
  const LmState before = state;
  return model_->BaseFullScore(&before, word, &state);
}

float LanguageModel::backoff(const LmState& state) {
  return std::accumulate(state.backoff, state.backoff + state.length, 0.0f) * std::numbers::ln10_v<float>;
}

const BigramFilter& LanguageModel::bigram_filter(std::size_t tokens) const {
  constexpr std::size_t kBigramsInTheTimeOfAToken = 2000;
  static const BigramFilter kPassAll;
  if (!tables_ || (tokens_ += tokens) * kBigramsInTheTimeOfAToken < tables_->bigrams().size()) return kPassAll;
  std::call_once(filter_made_, [&] { filter_ = BigramFilter(*tables_); });
  return filter_;
}

}  // namespace smtnmt
