#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/links.h"

namespace smtnmt {

// The classes of the `msd` reordering model, in the order of its columns.
enum Msd : std::uint8_t { kMsdMonotone, kMsdSwap, kMsdDiscontinuous, kMsdClasses };

// Half-open spans of a phrase pair, and how it lies to the target words before and after it.
struct PhraseSpans {
  int source_begin, source_end, target_begin, target_end;
  Msd backward, forward;
};

// Finds the phrase pairs that are consistent with a sentence pair's links (Koehn et al. 2003), with word-based
// orientations (Koehn et al. 2005).
class PhraseExtractor {
 public:
  explicit PhraseExtractor(int max_length) : max_length_(max_length) {}

  // `links` are sorted. The result is valid until the next call.
  std::span<const PhraseSpans> operator()(int source_length, int target_length, std::span<const Link> links);

  // The links inside a pair that the last call found.
  std::span<const Link> links_in(const PhraseSpans& pair) const {
    return {links_.data() + first_link_[pair.source_begin], links_.data() + first_link_[pair.source_end]};
  }

  // In the sentences of the last call.
  bool unlinked(int source) const { return first_link_[source] == first_link_[source + 1]; }
  bool target_unlinked(int target) const { return sources_of_[target].last < 0; }

 private:
  struct Range {
    int first, last;
  };

  bool linked(int source, int target) const;
  Msd orientation(int straight_source, int crossed_source, int target) const;

  int max_length_, source_length_ = 0, target_length_ = 0;
  std::span<const Link> links_;
  std::vector<int> first_link_;
  std::vector<Range> sources_of_;
  std::vector<PhraseSpans> pairs_;
};

}  // namespace smtnmt
