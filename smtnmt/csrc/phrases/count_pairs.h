#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "phrases/extract.h"
#include "phrases/record.h"

namespace smtnmt {

// The tag of a record that stands for one occurrence of a pair.
inline std::uint32_t orientation_tag(Msd backward, Msd forward) { return backward * kMsdClasses + forward; }

struct CountedPair {
  Record record;  // With the pair's most frequent links.
  std::uint32_t count, target_count;
  std::uint32_t backward[kMsdClasses], forward[kMsdClasses];
};

// Merges records of occurrences, which include all those of each target phrase among them.
// Apart from its order, the result does not depend on the order of the records.
std::vector<CountedPair> count_pairs(std::span<const std::uint32_t> occurrences);

}  // namespace smtnmt
