#include "align/hmm_chain.h"

#include <algorithm>
#include <numeric>

namespace smtnmt {

// Position 0 is the start, 1 to n are the given words, and n + 1 is the end.
void HmmChain::posteriors(std::span<float> emissions, std::size_t given, const Jumps& jumps, float null_probability,
                          Jumps& counts) {
  const int n = given, width = n + 1, m = emissions.size() / width;
  const double far = jumps.weights[Jumps::kFar];
  const double* near = &jumps.weights[Jumps::kReach];
  // Calls visit(to) for the positions from 1 to `last` within reach of `from`.
  const auto for_each_near = [](int from, int last, auto visit) {
    for (int to = std::max(1, from - Jumps::kReach); to <= std::min(last, from + Jumps::kReach); ++to) visit(to);
  };
  leaving_.resize(width);
  for (int from = 0; from <= n; ++from) {
    double total = far * width;
    for_each_near(from, n + 1, [&](int to) { total += near[to - from] - far; });
    leaving_[from] = (1 - null_probability) / total;
  }

  // Row j of `standing_` is where the chain stands before word j; `linked_` is the part that word j's link brings.
  standing_.assign((m + 1) * width, 0);
  linked_.assign(m * width, 0);
  scales_.resize(m);
  standing_[0] = 1;
  for (int j = 0; j < m; ++j) {
    double *before = &standing_[j * width], *now = before + width, *linked = &linked_[j * width], all = 0;
    const float* emission = &emissions[j * width];
    for (int from = 0; from <= n; ++from) {
      const double mass = before[from] * leaving_[from];
      all += mass;
      for_each_near(from, n, [&](int to) { linked[to] += mass * (near[to - from] - far); });
    }
    for (int to = 1; to <= n; ++to) linked[to] = std::max(0.0, linked[to] + all * far) * emission[to];
    for (int at = 0; at <= n; ++at) now[at] = linked[at] + before[at] * null_probability * emission[0];
    scales_[j] = 1 / std::accumulate(now, now + width, 0.0);
    for (int at = 0; at <= n; ++at) now[at] *= scales_[j];
  }

  after_.resize(width);
  arriving_.resize(width);
  for (int from = 0; from <= n; ++from) {
    after_[from] = leaving_[from] * (n + 1 - from <= Jumps::kReach ? near[n + 1 - from] : far);
  }
  const double total = std::inner_product(after_.begin(), after_.end(), &standing_[m * width], 0.0);
  for (double& value : after_) value /= total;
  for (int j = m - 1; j >= 0; --j) {
    float* emission = &emissions[j * width];
    const double unlinked = null_probability * emission[0] * scales_[j];
    double all = 0, linked = 0;
    for (int to = 1; to <= n; ++to) {
      all += arriving_[to] = after_[to] * emission[to] * scales_[j];
      linked += emission[to] = linked_[j * width + to] * scales_[j] * after_[to];
    }
    emission[0] = std::max(0.0, 1 - linked);
    for (int from = 0; from <= n; ++from) {
      const double mass = standing_[j * width + from] * leaving_[from];
      double onward = 0, beyond = all;
      for_each_near(from, n, [&](int to) {
        onward += near[to - from] * arriving_[to];
        beyond -= arriving_[to];
        counts.weights[to - from + Jumps::kReach] += mass * near[to - from] * arriving_[to];
      });
      beyond = far * std::max(0.0, beyond);
      counts.weights[Jumps::kFar] += mass * beyond;
      after_[from] = leaving_[from] * (onward + beyond) + unlinked * after_[from];
    }
  }
}

}  // namespace smtnmt
