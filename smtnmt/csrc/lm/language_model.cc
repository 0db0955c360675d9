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
    if (type == lm::ngram::PROBING) bigrams_ = std::make_unique<BigramTable>(path);
  } catch (const util::Exception& error) {
    const std::string_view report = error.what();  // Its first line is a place in KenLM's source.
    throw InputError("KenLM cannot load it: " + std::string(report.substr(report.find('\n') + 1)));
  }
}

float LanguageModel::backoff(const LmState& state) {
  return std::accumulate(state.backoff, state.backoff + state.length, 0.0f) * std::numbers::ln10_v<float>;
}

const BigramFilter& LanguageModel::bigram_filter(std::size_t tokens) const {
  constexpr std::size_t kBigramsInTheTimeOfAToken = 2000;
  static const BigramFilter kPassAll;
  if (!bigrams_ || (tokens_ += tokens) * kBigramsInTheTimeOfAToken < bigrams_->entries().size()) return kPassAll;
  std::call_once(filter_made_, [&] { filter_ = BigramFilter(*bigrams_); });
  return filter_;
}

}  // namespace smtnmt
