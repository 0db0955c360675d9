#pragma once

#include <cstdint>
#include <vector>

#include "text/rows.h"

namespace smtnmt {

// The class of each word, by the exchange algorithm (Kneser and Ney 1993): words move between classes while that raises
// the likelihood of the text under a bigram model of classes. A pass takes O(bigrams + words × classes²) at worst.
std::vector<std::uint32_t> word_classes(Rows sentences, std::size_t words, std::size_t classes, std::size_t passes);

}  // namespace smtnmt
