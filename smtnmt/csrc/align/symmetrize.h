#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/links.h"

namespace smtnmt {

// How the links of the two directions become one set (Koehn et al. 2003).
enum class Heuristic { kIntersection, kUnion, kGrow, kGrowDiag, kGrowDiagFinal, kGrowDiagFinalAnd };

class Symmetrizer {
 public:
  explicit Symmetrizer(Heuristic heuristic) : heuristic_(heuristic) {}

  // `forward` holds, for each target word, 1 + the position of its source word, or 0; `reverse` is the same for each
  // source word. The result is sorted, and valid until the next call.
  std::span<const Link> operator()(std::span<const std::uint16_t> forward, std::span<const std::uint16_t> reverse);

 private:
  void add(Link link);
  bool holds(int source, int target) const;
  bool touches_links(Link link) const;
  int unlinked_ends(Link link) const;

  Heuristic heuristic_;
  std::span<const std::uint16_t> forward_, reverse_;
  std::vector<Link> links_, candidates_;
  std::vector<char> source_linked_, target_linked_, forward_taken_, reverse_taken_;
};

}  // namespace smtnmt
