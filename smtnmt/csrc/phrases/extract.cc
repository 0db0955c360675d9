#include "phrases/extract.h"

#include <algorithm>
#include <numeric>

namespace smtnmt {

// The corners before and after the two sentences count as linked.
bool PhraseExtractor::linked(int source, int target) const {
  if (source < 0) return target < 0;
  if (source == source_length_) return target == target_length_;
  for (int at = first_link_[source]; at < first_link_[source + 1]; ++at) {
    if (static_cast<int>(link_target(links_[at])) == target) return true;
  }
  return false;
}

Msd PhraseExtractor::orientation(int straight_source, int crossed_source, int target) const {
  const bool straight = linked(straight_source, target), crossed = linked(crossed_source, target);
  return straight == crossed ? kMsdDiscontinuous : straight ? kMsdMonotone : kMsdSwap;
}

std::span<const PhraseSpans> PhraseExtractor::operator()(int source_length, int target_length,
                                                         std::span<const Link> links) {
  source_length_ = source_length;
  target_length_ = target_length;
  links_ = links;
  pairs_.clear();
  first_link_.assign(source_length + 1, 0);
  sources_of_.assign(target_length, {source_length, -1});
  for (const Link link : links) {
    const int source = link_source(link);
    Range& range = sources_of_[link_target(link)];
    range = {std::min(range.first, source), source};
    ++first_link_[source + 1];
  }
  std::partial_sum(first_link_.begin(), first_link_.end(), first_link_.begin());

  for (int begin = 0; begin < target_length; ++begin) {
    int first = source_length, last = -1;
    for (int end = begin + 1; end <= std::min(target_length, begin + max_length_); ++end) {
      first = std::min(first, sources_of_[end - 1].first);
      last = std::max(last, sources_of_[end - 1].last);
      if (last < 0) continue;
      if (last - first >= max_length_) break;
      const auto inside = [&](Link link) {
        const int target = link_target(link);
        return begin <= target && target < end;
      };
      if (!std::all_of(links.begin() + first_link_[first], links.begin() + first_link_[last + 1], inside)) continue;
      // The source side may grow over unlinked words.
      for (int left = first; left >= 0 && (left == first || unlinked(left)) && last - left < max_length_; --left) {
        for (int right = last; right < source_length && (right == last || unlinked(right)); ++right) {
          if (right - left >= max_length_) break;
          pairs_.push_back({left, right + 1, begin, end, orientation(left - 1, right + 1, begin - 1),
                            orientation(right + 1, left - 1, end)});
        }
      }
    }
  }
  return pairs_;
}

}  // namespace smtnmt
