#include "lm/probing_tables.h"

#include "util/file.hh"

namespace smtnmt {

lm::ngram::Config lazy_loading() {
  lm::ngram::Config config;
  config.load_method = util::LAZY;
  config.messages = nullptr;
  return config;
}

// The file is the vocabulary, the unigrams, and then a hash table for each order.
ProbingTables::ProbingTables(const std::string& path) : file_(lazy_loading()) {
  lm::ngram::Parameters parameters;
  file_.InitializeBinary(util::OpenReadOrThrow(path.c_str()), lm::ngram::PROBING, Search::kVersion, parameters);
  const std::vector<std::uint64_t>& counts = parameters.counts;
  lm::ngram::Config config;
  config.probing_multiplier = parameters.fixed.probing_multiplier;
  const std::size_t vocabulary = lm::ngram::ProbingVocabulary::Size(counts[0], config);
  auto* start = static_cast<std::uint8_t*>(file_.LoadBinary(vocabulary + Search::Size(counts, config))) + vocabulary;
  search_.SetupMemory(start, counts, config);

  start += (counts[0] + 1) * sizeof(lm::ProbBackoff);
  for (const std::uint64_t count : std::span(counts).subspan(1, counts.size() - 2)) {
    const std::size_t size = util::ProbingHashTable<Entry, util::IdentityHash>::Size(count, config.probing_multiplier);
    middle_.emplace_back(reinterpret_cast<const Entry*>(start), size / sizeof(Entry));
    start += size;
  }
}

}  // namespace smtnmt
