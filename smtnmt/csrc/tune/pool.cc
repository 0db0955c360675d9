#include "tune/pool.h"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "base/hash.h"
#include "base/parallel.h"
#include "text/split.h"

namespace smtnmt {

std::string Pool::whole_words(std::string_view text) const {
  if (joiner_.empty()) return std::string(text);
  std::string words;
  for_each_token(text, [&](std::string_view token) {
    token.ends_with(joiner_) ? words += token.substr(0, token.size() - joiner_.size()) : (words += token) += ' ';
  });
  return words;
}

std::string Pool::characters(std::string_view text) const {
  std::string joined = whole_words(text);
  std::erase(joined, ' ');
  return joined;
}

void Pool::List::scores(const std::vector<float>& weights, std::vector<float>& out) const {
  out.assign(counts.size(), 0);
  for (std::size_t feature = 0; feature < weights.size(); ++feature) {
    const float weight = weights[feature], *values = features[feature].data();
    if (weight == 0) continue;
    for (std::size_t k = 0; k < out.size(); ++k) out[k] += weight * values[k];
  }
}

std::array<std::size_t, ChrfCounts::kOrder> Pool::reference_characters() const {
  std::array<std::size_t, ChrfCounts::kOrder> totals{};
  for (const List& list : lists_) {
    std::size_t length = 0;
    for_each_character(list.reference_characters, [&](std::string_view) { ++length; });
    for (std::size_t n = 0; n < std::min(length, totals.size()); ++n) totals[n] += length - n;
  }
  return totals;
}

Pool::Pool(const std::vector<std::string>& references, std::size_t features, std::string joiner, bool count_characters)
    : joiner_(std::move(joiner)), count_characters_(count_characters), features_(features) {
  for (const std::string& text : references) {
    lists_.push_back({Reference(whole_words(text)), std::vector<std::vector<float>>(features)});
    if (count_characters) lists_.back().reference_characters = characters(text);
    reference_length_ += lists_.back().reference.length();
  }
}

Pool::Merge Pool::merge(const NBestLists& nbest, std::size_t threads) {
  if (nbest.lists.size() != lists_.size()) throw std::invalid_argument("one n-best list for each reference is needed");
  std::vector<BleuCounts> first(lists_.size());
  std::vector<std::size_t> added(lists_.size());
  const auto merge_list = [&](std::size_t sentence, std::size_t) {
    List& list = lists_[sentence];
    first[sentence] = list.reference.compare(whole_words(nbest.lists[sentence].at(0).text));
    ReferenceNGrams character_ngrams(ChrfCounts::kOrder, true);
    character_ngrams.add(list.reference_characters);
    for (const Translation& translation : nbest.lists[sentence]) {
      std::uint64_t hash = std::hash<std::string>{}(translation.text);
      for (const float value : translation.features) hash = mix(hash, std::bit_cast<std::uint32_t>(value));
      if (!list.index.insert(hash, [&](std::uint32_t known) { return list.hashes[known] == hash; }).second) continue;
      list.hashes.push_back(hash);
      list.counts.push_back(list.reference.compare(whole_words(translation.text)));
      if (count_characters_) {
        ChrfCounts& counts = list.character_counts.emplace_back();
        counts.length = character_ngrams.match(characters(translation.text), counts.matches);
      }
      for (std::size_t k = 0; k < features_; ++k) list.features[k].push_back(translation.features.at(k));
      ++added[sentence];
    }
  };
  parallel_for(lists_.size(), threads, merge_list, 16);
  Merge result{0, 0};
  BleuCounts total;
  for (std::size_t sentence = 0; sentence < lists_.size(); ++sentence) {
    total += first[sentence];
    result.added += added[sentence];
  }
  result.bleu = std::pow(total.bleu_power(reference_length_), 1.0 / BleuCounts::kOrder);
  return result;
}

}  // namespace smtnmt
