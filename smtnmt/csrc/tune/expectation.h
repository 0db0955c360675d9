#pragma once

#include <vector>

#include "tune/pool.h"

namespace smtnmt {

// The pool's counts when each list's hypothesis is drawn by the softmax of its score (Smith and Eisner 2006).
// Counts are BLEU's matches and totals, then chrF's. The pool must have both, and must not change while this lives.
// Results do not depend on the number of threads.
class Expectation {
 public:
  Expectation(const Pool& pool, std::size_t threads);

  std::vector<double> counts(const std::vector<float>& weights);

  // Of the sum of `slopes` times the counts, at the weights of the last call of `counts`.
  std::vector<double> gradient(const std::vector<float>& slopes) const;

 private:
  template <class Fill>
  std::vector<double> sum_over_lists(std::size_t size, Fill fill) const;

  const Pool& pool_;
  std::size_t threads_;
  std::vector<std::vector<float>> probabilities_;
};

}  // namespace smtnmt
