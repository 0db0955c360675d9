#include "phrases/extra_scores.h"

#include <bit>
#include <numeric>

#include "text/spelling.h"

namespace smtnmt {

ExtraScores::ExtraScores(const Bitext& bitext, const Vocabulary& source, const Vocabulary& target,
                         std::array<WordForms, 2> forms)
    : forms_(forms), stems_(bitext, {source, forms[0].stems}, {target, forms[1].stems}) {}

void ExtraScores::append(const Record& pair, std::array<std::uint64_t, 3> counts, std::vector<float>& scores) const {
  const WordTable::Weights lexical = stems_.lexical_weights(pair);
  scores.insert(scores.end(), {lexical.source_given_target, lexical.target_given_source});
  for (const std::uint64_t count : counts) scores.push_back(1.0f / count);

  std::uint64_t source_linked = 0, target_linked = 0;
  std::array<float, kMaxPhraseLength> alike{};
  for (std::size_t k = 0; k < pair.link_count(); ++k) {
    const std::uint32_t i = link_source(pair.link(k)), j = link_target(pair.link(k));
    source_linked |= std::uint64_t{1} << i;
    target_linked |= std::uint64_t{1} << j;
    alike[j] = std::max(alike[j],
                        spelling_similarity(forms_[0].letters[pair.source()[i]], forms_[1].letters[pair.target()[j]]));
  }
  const auto used = std::span(alike).first(pair.target().size());
  scores.push_back(pair.source().size() - std::popcount(source_linked));
  scores.push_back(pair.target().size() - std::popcount(target_linked));
  scores.push_back(std::accumulate(used.begin(), used.end(), 0.0f));
  scores.push_back(std::ranges::count(used, 1));
  std::size_t letters = 0;
  for (const WordId word : pair.target()) letters += forms_[1].letters[word].size();
  scores.push_back(letters / kLettersInAWord);
}

}  // namespace smtnmt
