#include "lm/bigram_filter.h"

#include <bit>

namespace smtnmt {

BigramFilter::BigramFilter(const ProbingTables& tables)
    : blocks_(std::bit_ceil(tables.bigrams().size() / 8 + 2)), shift_(64 - std::countr_zero(blocks_.size())) {
  for (const ProbingTables::Entry& entry : tables.bigrams()) {
    if (entry.key) blocks_[entry.key >> shift_] |= bits(entry.key);
  }
}

}  // namespace smtnmt
