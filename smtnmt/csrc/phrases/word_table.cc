#include "phrases/word_table.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"

namespace smtnmt {
namespace {

std::uint64_t pack(WordId source, WordId target) { return std::uint64_t{source} << 32 | target; }

// Two traits of Moses' word tables show in its phrase scores: they spell the null word NULL, so that it shares its
// counts with that word, and they keep seven decimals.
WordId null_word(const Vocabulary& words) { return std::min<WordId>(words.find("NULL"), words.size()); }
float rounded_ratio(double count, double total) { return std::max(1.0, std::round(1e7 * count / total)) / 1e7; }

// The probabilities that each word of one side gets from its links.
struct Side {
  explicit Side(std::size_t length) {
    std::fill_n(sums, length, 0);
    std::fill_n(links, length, 0);
  }

  void add(std::size_t word, float probability) {
    sums[word] += probability;
    ++links[word];
  }

  template <class Unlinked>
  float log_weight(Phrase words, Unlinked unlinked) const {
    double product = 1;
    for (std::size_t at = 0; at < words.size(); ++at) product *= links[at] ? sums[at] / links[at] : unlinked(words[at]);
    return std::max(-100.0, std::log(product));
  }

  float sums[kMaxPhraseLength];
  int links[kMaxPhraseLength];
};

}  // namespace

WordTable::Keys::Keys(const Vocabulary& words, std::span<const WordId> word_stems)
    : stems(word_stems), null(stems.empty() ? null_word(words) : words.size()), size(words.size() + 1) {}

WordTable::WordTable(const Bitext& bitext, Keys source_keys, Keys target_keys)
    : source_(source_keys), target_(target_keys) {
  std::vector<std::uint64_t> source_totals(source_.size), target_totals(target_.size);
  const auto count = [&](WordId source, WordId target) {
    const std::uint64_t words = pack(source, target);
    const auto [at, added] = index_.insert(mix(0, words), [&](std::uint32_t k) { return entries_[k].words == words; });
    if (added) entries_.push_back({words, 0, 0, 0});
    ++entries_[at].count;
    ++source_totals[source];
    ++target_totals[target];
  };
  std::vector<char> source_linked, target_linked;
  for (std::size_t pair = 0; pair < bitext.links.size(); ++pair) {
    const Phrase source = bitext.source[pair], target = bitext.target[pair];
    if (source.empty() || target.empty()) continue;
    source_linked.assign(source.size(), false);
    target_linked.assign(target.size(), false);
    for (const Link link : bitext.links[pair]) {
      count(source_(source[link_source(link)]), target_(target[link_target(link)]));
      source_linked[link_source(link)] = target_linked[link_target(link)] = true;
    }
    for (std::size_t i = 0; i < source.size(); ++i) {
      if (!source_linked[i]) count(source_(source[i]), target_.null);
    }
    for (std::size_t j = 0; j < target.size(); ++j) {
      if (!target_linked[j]) count(source_.null, target_(target[j]));
    }
  }
  for (Entry& entry : entries_) {
    entry.source_given_target = rounded_ratio(entry.count, target_totals[entry.words & 0xffffffff]);
    entry.target_given_source = rounded_ratio(entry.count, source_totals[entry.words >> 32]);
  }
}

const WordTable::Entry& WordTable::find(WordId source, WordId target) const {
  const std::uint64_t words = pack(source, target);
  return entries_[index_.find(mix(0, words), [&](std::uint32_t k) { return entries_[k].words == words; })];
}

WordTable::Weights WordTable::lexical_weights(const Record& pair) const {
  Side source(pair.source().size()), target(pair.target().size());
  for (std::size_t k = 0; k < pair.link_count(); ++k) {
    const std::uint32_t i = link_source(pair.link(k)), j = link_target(pair.link(k));
    const Entry& entry = find(source_(pair.source()[i]), target_(pair.target()[j]));
    source.add(i, entry.source_given_target);
    target.add(j, entry.target_given_source);
  }
  return {source.log_weight(pair.source(),
                            [&](WordId word) { return find(source_(word), target_.null).source_given_target; }),
          target.log_weight(pair.target(),
                            [&](WordId word) { return find(source_.null, target_(word)).target_given_source; })};
}

}  // namespace smtnmt
