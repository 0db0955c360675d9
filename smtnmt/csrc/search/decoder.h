#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "search/features.h"
#include "search/option_source.h"
#include "search/search.h"

namespace smtnmt {

struct Translation {
  std::string text;
  float score;
  std::vector<float> features;           // Only in n-best lists.
  std::vector<UsedPhrase> phrases = {};  // Only on request.
};

// For each sentence, its translations, best first. No list is empty.
struct NBestLists {
  std::vector<std::vector<Translation>> lists;
};

// Translates tokenised text under one set of weights. Several threads may call it at once.
class Decoder {
 public:
  Decoder(Model model, std::vector<float> weights, SearchOptions options);
  ~Decoder();

  // Up to `nbest` distinct translations of each line, with their features; for 0, the best one without them.
  // A line's result depends neither on the other lines nor on the number of threads.
  NBestLists translate(const std::vector<std::string>& lines, const Hints& hints, std::size_t nbest, bool phrases,
                       std::size_t threads) const;

 private:
  struct Workspace;

  std::unique_ptr<Workspace> borrow_workspace() const;
  std::vector<Translation> translate(const std::string& line, const Hints& hints, std::size_t nbest, bool phrases,
                                     Workspace& workspace) const;

  Model model_;
  std::vector<float> weights_;
  SearchOptions options_;
  OptionSource option_source_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_workspaces_;
};

}  // namespace smtnmt
