#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "phrases/record.h"
#include "text/vocabulary.h"

namespace smtnmt {

// Reads Moses' text tables, in any order of lines, and writes them as a PhraseTable. It holds them in memory.
// Give it all blocks of the phrase table, then those of the reordering table. Faulty lines throw InputError.
class MosesImporter {
 public:
  MosesImporter(std::size_t scores, std::size_t reordering_scores);

  void add_phrases(std::string_view block);
  // Returns how many of the lines belong to a pair of the phrase table.
  std::size_t add_reordering(std::string_view block);
  void write(const std::string& path, const std::string& tmp);

 private:
  // Fills the members below from a line, and returns the text after its scores.
  std::string_view parse(std::string_view line, std::size_t number, std::size_t scores);
  std::uint64_t pair_hash() const;
  bool is_pair(std::uint32_t record) const;
  std::span<const float> row(std::uint32_t number) const;

  std::size_t scores_, reordering_scores_, phrase_lines_ = 0, reordering_lines_ = 0;
  Vocabulary source_words_, target_words_;
  // Each record is followed by its scores and the number of its row of reordering scores. A block never grows past its
  // capacity.
  std::deque<std::vector<std::uint32_t>> blocks_;
  std::deque<std::uint32_t*> records_;
  std::vector<std::uint32_t> first_records_;  // Of each distinct pair.
  HashIndex pairs_;
  // Distinct rows of reordering scores, of which there are few. The first ones become the table's shared rows.
  std::vector<float> rows_;
  HashIndex row_index_;

  std::vector<WordId> source_, target_;
  std::vector<float> values_;
  std::vector<Link> links_;
};

}  // namespace smtnmt
