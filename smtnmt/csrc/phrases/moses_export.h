#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "phrases/table.h"

namespace smtnmt {

struct MosesLines {
  std::string phrases, reordering;
};

// The lines of Moses' two text tables for the groups [begin, end).
MosesLines format_moses_lines(const PhraseTable& table, std::uint64_t begin, std::uint64_t end);

}  // namespace smtnmt
