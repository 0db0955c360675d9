#pragma once

#include <cstdint>
#include <vector>

#include "base/hash_index.h"
#include "search/lattice.h"

namespace smtnmt {

// Lists the best paths through a lattice that differ in their text, lazily (Huang and Chiang 2005, algorithm 3).
// Repeats are dropped at every node (Huang, Knight and Joshi 2006), so the list is exact however many there are.
class NBest {
 public:
  void start(const Lattice& lattice);

  // The arcs and the score of the path of that rank, from 0. False if there are not so many.
  bool path(std::uint32_t rank, std::vector<const Arc*>& arcs, float& score);

 private:
  // An arc, after the path of that rank to its start.
  struct Path {
    float score;
    std::uint32_t arc, rank;
    bool operator<(const Path& other) const { return score != other.score ? score < other.score : arc < other.arc; }
  };
  struct Found : Path {
    std::uint64_t text_hash;
  };
  // A node and the orientation of the phrase after it, which settles the last forward reordering score.
  struct Vertex {
    int exit;  // An orientation, or kOrientations at the end of the sentence.
    std::vector<Found> found;
    std::vector<Path> candidates;  // A heap.
    bool has_successor;            // Whether the last path taken has yet to put its successor on the heap.
    Path taken;

    bool settles(std::uint32_t rank) const { return rank < found.size() || (candidates.empty() && !has_successor); }
  };

  std::uint32_t vertex(std::uint32_t node, int exit);
  std::uint32_t before(const Path& path);
  float best_score(std::uint32_t arc, int exit) const;
  void settle(std::uint32_t goal, std::uint32_t rank);

  const Lattice* lattice_ = nullptr;
  std::vector<Vertex> vertices_;  // Reused from sentence to sentence.
  std::vector<std::uint64_t> vertex_keys_, texts_;
  HashIndex vertex_index_, text_index_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> wanted_;
};

}  // namespace smtnmt
