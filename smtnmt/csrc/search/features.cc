#include "search/features.h"

#include <cstdlib>

namespace smtnmt {

std::vector<float> path_features(std::span<const Arc* const> path, const Model& model) {
  std::vector<float> features(model.feature_count());
  float* reordering = &features[model.reordering()];
  const auto add_reordering = [&](const Option& option, int column) {
    if (column >= 0 && !option.reordering.empty()) reordering[column] += option.reordering[column];
  };
  const Arc* previous = nullptr;
  std::size_t words = 0, unknown = 0, distance = 0;
  for (const Arc* arc : path) {
    const Option& option = *arc->option;
    for (std::size_t k = 0; k < option.scores.size(); ++k) features[k] += option.scores[k];
    add_reordering(option, model.backward[arc->orientation]);
    if (previous) add_reordering(*previous->option, model.forward[arc->orientation]);
    distance += std::abs(static_cast<int>(arc->begin - (previous ? previous->end : 0)));
    words += option.length;
    unknown += option.unknown;
    previous = arc;
  }
  features[model.distortion()] -= distance;
  features[model.word_penalty()] -= words;
  features[model.phrase_penalty()] = path.size();
  features[model.unknown_words()] += unknown * Model::kUnknownWordScore;

  for (std::size_t k = 0; k < model.language_models.size(); ++k) {
    const LanguageModel& language = *model.language_models[k];
    LmState state = language.sentence_start();
    float score = 0;
    for (const Arc* arc : path) {
      const Option& option = *arc->option;
      for (const LmWord& word : std::span(option.words + k * option.length, option.length)) {
        score += language.advance(state, word.id).score;
      }
    }
    features[model.language_model(k)] = score + language.advance(state, language.end_of_sentence()).score;
  }
  return features;
}

}  // namespace smtnmt
