#include "lm/bigram_filter.h"

#include <bit>

#include "util/file.hh"

namespace smtnmt {

using lm::ngram::detail::CombineWordHash;

lm::ngram::Config lazy_loading() {
  lm::ngram::Config config;
  config.load_method = util::LAZY;
  config.messages = nullptr;
  return config;
}

// The file is the vocabulary, the unigrams, and then a hash table for each order.
BigramTable::BigramTable(const std::string& path) : file_(lazy_loading()) {
  using Search = lm::ngram::detail::HashedSearch<lm::ngram::BackoffValue>;
  lm::ngram::Parameters parameters;
  file_.InitializeBinary(util::OpenReadOrThrow(path.c_str()), lm::ngram::PROBING, Search::kVersion, parameters);
  const std::vector<std::uint64_t>& counts = parameters.counts;
  if (counts.size() < 3) return;
  const float spread = parameters.fixed.probing_multiplier;
  const std::size_t offset =
      lm::ngram::ProbingVocabulary::Size(counts[0], spread) + (counts[0] + 1) * sizeof(lm::ProbBackoff);
  const std::size_t size = util::ProbingHashTable<Entry, util::IdentityHash>::Size(counts[1], spread);
  const char* start = static_cast<const char*>(file_.LoadBinary(offset + size)) + offset;
  entries_ = {reinterpret_cast<const Entry*>(start), size / sizeof(Entry)};
}

std::uint64_t BigramFilter::first_key(lm::WordIndex word) { return CombineWordHash(0, word); }

std::uint64_t BigramFilter::second_key(lm::WordIndex word) { return CombineWordHash(word, 0) ^ first_key(0); }

BigramFilter::BigramFilter(const BigramTable& bigrams) {
  if (bigrams.entries().empty()) return;
  blocks_.assign(std::bit_ceil(bigrams.entries().size() / 8 + 2), 0);
  shift_ = 64 - std::countr_zero(blocks_.size());
  for (const BigramTable::Entry& entry : bigrams.entries()) {
    if (entry.key) blocks_[entry.key >> shift_] |= bits(entry.key);
  }
}

}  // namespace smtnmt
