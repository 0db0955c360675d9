#include "search/stack.h"

#include <algorithm>
#include <functional>

namespace smtnmt {

void Stack::reset(std::size_t size, float width, bool keep_all_arcs) {
  size_ = size;
  width_ = width;
  keep_all_arcs_ = keep_all_arcs;
  threshold_ = -std::numeric_limits<float>::infinity();
  members_.clear();
  arcs_.clear();
  best_ranks_.clear();
  index_.clear();
}

// A rank that recombination raises later is not counted again, so the threshold errs on the safe side.
void Stack::count_rank(float rank) {
  if (best_ranks_.size() < size_) {
    best_ranks_.push_back(rank);
    if (best_ranks_.size() < size_) return;
    std::make_heap(best_ranks_.begin(), best_ranks_.end(), std::greater());
  } else if (rank > best_ranks_.front()) {
    std::size_t hole = 0;
    for (std::size_t child; (child = 2 * hole + 1) < size_; hole = child) {
      child += child + 1 < size_ && best_ranks_[child + 1] < best_ranks_[child];
      if (best_ranks_[child] >= rank) break;
      best_ranks_[hole] = best_ranks_[child];
    }
    best_ranks_[hole] = rank;
  }
  threshold_ = std::max(threshold_, best_ranks_.front());
}

void Stack::add(std::uint64_t key, const Hypothesis& state, const Arc& arc) {
  const auto [number, added] = index_.insert(key, [&](std::uint32_t known) { return members_[known].key == key; });
  if (added) {
    members_.push_back({state, key, kNoArc});
    members_.back().hypothesis.scores.fill(-std::numeric_limits<float>::infinity());
    count_rank(state.rank);
  }
  Member& member = members_[number];
  bool improves = keep_all_arcs_ | added;
  for (int next = 0; next < kOrientations; ++next) {
    const float score = arc.score + arc.option->forward[next];
    improves |= score > member.hypothesis.scores[next];
    member.hypothesis.scores[next] = std::max(member.hypothesis.scores[next], score);
  }
  improves |= state.rank > member.hypothesis.rank;
  if (!improves) return;
  member.hypothesis.rank = std::max(member.hypothesis.rank, state.rank);
  threshold_ = std::max(threshold_, state.rank - width_);
  arcs_.push_back({arc, member.last_arc});
  member.last_arc = arcs_.size() - 1;
}

void Stack::close(Lattice& lattice, bool as_one_node, std::vector<Hypothesis>& out) {
  order_.clear();
  for (std::uint32_t number = 0; number < members_.size(); ++number) {
    const float rank = members_[number].hypothesis.rank;
    if (rank >= threshold_) order_.emplace_back(-rank, number);
  }
  std::ranges::sort(order_);
  order_.resize(std::min(order_.size(), size_));
  out.clear();
  for (const auto& [negated_rank, number] : order_) {
    for (std::uint32_t arc = members_[number].last_arc; arc != kNoArc; arc = arcs_[arc].previous) {
      lattice.arcs.push_back(arcs_[arc].arc);
    }
    if (!as_one_node) out.emplace_back(members_[number].hypothesis).node = lattice.close_node();
  }
  if (as_one_node) lattice.close_node();
}

}  // namespace smtnmt
