#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/hash_index.h"
#include "search/coverage.h"
#include "search/lattice.h"

namespace smtnmt {

// Partial translations that have the same future, recombined. They may end in different options, whose forward
// reordering scores depend on what follows, so the best score is kept for each orientation of the next phrase.
struct Hypothesis {
  std::array<float, kOrientations> scores;
  Coverage coverage;
  const Context* context;
  std::uint32_t begin, end;  // Of the last phrase.
  float rank;                // Score and future cost.
  std::uint32_t node;        // In the lattice, once the stack has been closed.
};

// The best hypotheses that cover the same number of words.
class Stack {
 public:
  // Keeps `size` hypotheses, none more than `width` below the best. Arcs that improve nothing are kept on request.
  void reset(std::size_t size, float width, bool keep_all_arcs);

  // No hypothesis with a lower rank can stay.
  float threshold() const { return threshold_; }

  // Hypotheses with equal keys recombine. `state` brings all but the scores.
  void add(std::uint64_t key, const Hypothesis& state, const Arc& arc);

  // Moves the survivors, best first, to `out`, and their arcs to the lattice: as a node each, or as one node.
  void close(Lattice& lattice, bool as_one_node, std::vector<Hypothesis>& out);

 private:
  static constexpr std::uint32_t kNoArc = ~std::uint32_t{0};

  struct Member {
    Hypothesis hypothesis;
    std::uint64_t key;
    std::uint32_t last_arc;
  };
  struct ChainedArc {
    Arc arc;
    std::uint32_t previous;
  };

  void count_rank(float rank);

  std::size_t size_ = 0;
  float width_ = 0, threshold_ = 0;
  bool keep_all_arcs_ = false;
  std::vector<Member> members_;
  std::vector<ChainedArc> arcs_;
  std::vector<float> best_ranks_;  // A heap with the lowest on top.
  std::vector<std::pair<float, std::uint32_t>> order_;
  HashIndex index_;
};

}  // namespace smtnmt
