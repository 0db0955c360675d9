#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/option.h"

namespace smtnmt {

// One way into a hypothesis.
struct Arc {
  const Option* option;
  std::uint32_t from;
  std::uint32_t begin, end;  // In the source.
  float score;               // Of the best path that ends here, without the option's forward reordering score.
  Orientation orientation;
};

// All hypotheses that survived a search, as the arcs into each. The first is the empty one, the last the complete one.
struct Lattice {
  std::vector<Arc> arcs;
  std::vector<std::uint32_t> starts;

  void clear() {
    arcs.clear();
    starts.assign(2, 0);
  }
  std::uint32_t size() const { return starts.size() - 1; }
  // Ends a node that has all arcs that were added since the one before.
  std::uint32_t close_node() {
    starts.push_back(arcs.size());
    return size() - 1;
  }
};

}  // namespace smtnmt
