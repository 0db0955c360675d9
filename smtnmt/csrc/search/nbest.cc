#include "search/nbest.h"

#include <algorithm>

#include "base/hash.h"

namespace smtnmt {
namespace {

// The key's number among `keys`, and whether it is new.
std::pair<std::uint32_t, bool> intern(std::uint64_t key, std::vector<std::uint64_t>& keys, HashIndex& index) {
  const auto result = index.insert(mix(0, key), [&](std::uint32_t known) { return keys[known] == key; });
  if (result.second) keys.push_back(key);
  return result;
}

}  // namespace

void NBest::start(const Lattice& lattice) {
  lattice_ = &lattice;
  vertex_keys_.clear();
  vertex_index_.clear();
  texts_.clear();
  text_index_.clear();
}

float NBest::best_score(std::uint32_t arc, int exit) const {
  const Arc& last = lattice_->arcs[arc];
  return exit == kOrientations ? last.score : last.score + last.option->forward[exit];
}

std::uint32_t NBest::vertex(std::uint32_t node, int exit) {
  const auto [number, added] = intern(std::uint64_t{node} << 3 | exit, vertex_keys_, vertex_index_);
  if (!added) return number;
  if (number == vertices_.size()) vertices_.emplace_back();
  Vertex& made = vertices_[number];
  made.exit = exit;
  made.has_successor = false;
  made.found.assign(node == 0, {});
  made.candidates.clear();
  for (std::uint32_t arc = lattice_->starts[node]; arc < lattice_->starts[node + 1]; ++arc) {
    made.candidates.push_back({best_score(arc, exit), arc, 0});
  }
  std::make_heap(made.candidates.begin(), made.candidates.end());
  return number;
}

std::uint32_t NBest::before(const Path& path) {
  const Arc& arc = lattice_->arcs[path.arc];
  return vertex(arc.from, arc.orientation);
}

// Finds the path of that rank to `goal`, if there is one. It keeps its own stack, since sentences may be long.
void NBest::settle(std::uint32_t goal, std::uint32_t rank) {
  wanted_.assign(1, {goal, rank});
  while (!wanted_.empty()) {
    const std::uint32_t number = wanted_.back().first;
    if (vertices_[number].settles(wanted_.back().second)) {
      wanted_.pop_back();
      continue;
    }
    const bool successor = vertices_[number].has_successor;
    Path path = successor ? vertices_[number].taken : vertices_[number].candidates.front();
    path.rank += successor;
    const std::uint32_t previous = before(path);
    if (!vertices_[previous].settles(path.rank)) {
      wanted_.emplace_back(previous, path.rank);
      continue;
    }
    Vertex& here = vertices_[number];
    const std::vector<Found>& earlier = vertices_[previous].found;
    here.has_successor = !successor;
    if (successor) {
      if (path.rank >= earlier.size()) continue;
      path.score = best_score(path.arc, here.exit) + (earlier[path.rank].score - earlier[0].score);
      here.candidates.push_back(path);
      std::push_heap(here.candidates.begin(), here.candidates.end());
    } else {
      std::pop_heap(here.candidates.begin(), here.candidates.end());
      here.candidates.pop_back();
      here.taken = path;
      const Option& option = *lattice_->arcs[path.arc].option;
      const std::uint64_t text = earlier[path.rank].text_hash * option.text_factor + option.text_hash;
      if (intern(mix(mix(0, number), text), texts_, text_index_).second) here.found.push_back({path, text});
    }
  }
}

bool NBest::path(std::uint32_t rank, std::vector<const Arc*>& arcs, float& score) {
  const std::uint32_t goal = vertex(lattice_->size() - 1, kOrientations);
  settle(goal, rank);
  if (rank >= vertices_[goal].found.size()) return false;
  Path step = vertices_[goal].found[rank];
  score = step.score;
  for (arcs.assign(1, &lattice_->arcs[step.arc]); arcs.back()->from; arcs.push_back(&lattice_->arcs[step.arc])) {
    const std::uint32_t previous = before(step);
    step = vertices_[previous].found[step.rank];
  }
  std::ranges::reverse(arcs);
  return true;
}

}  // namespace smtnmt
