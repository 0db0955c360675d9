#pragma once

#include <span>
#include <vector>

#include "tune/envelope.h"
#include "tune/pool.h"

namespace smtnmt {

// Och's (2003) exact line search, from a point that it can move. The pool must not change while it lives.
class LineSearch {
 public:
  struct Result {
    double step;  // The middle of the interval with the best BLEU; 0 if that is the interval of the present point.
    double bleu;  // From 0 to 1.
  };

  LineSearch(const Pool& pool, const std::vector<float>& weights);

  Result best_step(const std::vector<float>& direction);
  void move(const std::vector<float>& direction, double step);

 private:
  // Where one sentence's best hypothesis changes, and its counts with it.
  struct Crossing {
    double step;
    BleuCounts change;
  };

  std::span<const float> project(const Pool::List& list, const std::vector<float>& direction);

  const Pool& pool_;
  std::vector<float> scores_;  // Of all hypotheses, list after list.
  std::vector<float> projection_;
  std::vector<Crossing> crossings_;
  Envelope envelope_;
};

}  // namespace smtnmt
