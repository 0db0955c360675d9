#include "tune/bleu.h"

#include <algorithm>
#include <cmath>

namespace smtnmt {

double BleuCounts::bleu_power(std::size_t reference_length) const {
  if (!totals[0]) return 0;
  double matched = 1, total = 1;
  for (int n = 0; n < kOrder; ++n) {
    matched *= std::max<double>(matches[n], 0.1);
    total *= std::max(totals[n], 1);
  }
  const double shortfall = 1.0 * reference_length / totals[0] - 1;
  return shortfall > 0 ? matched / total * std::exp(-kOrder * shortfall) : matched / total;
}

Reference::Reference(std::string_view text) : ngrams_(BleuCounts::kOrder, false), length_(ngrams_.add(text)) {}

BleuCounts Reference::compare(std::string_view hypothesis) {
  BleuCounts counts;
  const int length = ngrams_.match(hypothesis, counts.matches);
  for (int n = 0; n < BleuCounts::kOrder; ++n) counts.totals[n] = std::max(0, length - n);
  return counts;
}

}  // namespace smtnmt
