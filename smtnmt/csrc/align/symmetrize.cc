#include "align/symmetrize.h"

#include <algorithm>

namespace smtnmt {

void Symmetrizer::add(Link link) {
  const std::uint32_t source = link_source(link), target = link_target(link);
  links_.push_back(link);
  source_linked_[source] = target_linked_[target] = true;
  if (forward_[target] == source + 1) forward_taken_[target] = true;
  if (reverse_[source] == target + 1) reverse_taken_[source] = true;
}

bool Symmetrizer::holds(int source, int target) const {
  if (source < 0 || target < 0 || source >= std::ssize(reverse_) || target >= std::ssize(forward_)) return false;
  return (forward_taken_[target] && forward_[target] == source + 1) ||
         (reverse_taken_[source] && reverse_[source] == target + 1);
}

bool Symmetrizer::touches_links(Link link) const {
  const int i = link_source(link), j = link_target(link);
  if (holds(i - 1, j) || holds(i + 1, j) || holds(i, j - 1) || holds(i, j + 1)) return true;
  return heuristic_ != Heuristic::kGrow &&
         (holds(i - 1, j - 1) || holds(i + 1, j + 1) || holds(i - 1, j + 1) || holds(i + 1, j - 1));
}

int Symmetrizer::unlinked_ends(Link link) const {
  return !source_linked_[link_source(link)] + !target_linked_[link_target(link)];
}

std::span<const Link> Symmetrizer::operator()(std::span<const std::uint16_t> forward,
                                              std::span<const std::uint16_t> reverse) {
  forward_ = forward;
  reverse_ = reverse;
  links_.clear();
  candidates_.clear();
  for (auto* flags : {&source_linked_, &reverse_taken_}) flags->assign(reverse.size(), false);
  for (auto* flags : {&target_linked_, &forward_taken_}) flags->assign(forward.size(), false);

  for (std::uint32_t source = 0; source < reverse.size(); ++source) {
    if (!reverse[source]) continue;
    const Link link = make_link(source, reverse[source] - 1);
    forward[link_target(link)] == source + 1 ? add(link) : candidates_.push_back(link);
  }
  for (std::uint32_t target = 0; target < forward.size(); ++target) {
    if (forward[target] && !forward_taken_[target]) candidates_.push_back(make_link(forward[target] - 1, target));
  }
  std::ranges::sort(candidates_);

  const auto add_where = [&](auto wanted) {
    const std::size_t before = links_.size();
    for (const Link link : candidates_) {
      if (wanted(link)) add(link);
    }
    return links_.size() > before;
  };
  if (heuristic_ == Heuristic::kUnion) add_where([](Link) { return true; });
  if (heuristic_ >= Heuristic::kGrow) {
    while (add_where([&](Link link) { return unlinked_ends(link) && touches_links(link); })) continue;
  }
  if (heuristic_ >= Heuristic::kGrowDiagFinal) {
    const int needed = heuristic_ == Heuristic::kGrowDiagFinalAnd ? 2 : 1;
    add_where([&](Link link) {
      return forward[link_target(link)] == link_source(link) + 1 && unlinked_ends(link) >= needed;
    });
    add_where([&](Link link) { return unlinked_ends(link) >= needed; });
  }
  std::ranges::sort(links_);
  return links_;
}

}  // namespace smtnmt
