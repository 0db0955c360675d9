#include "lm/word_classes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "base/hash_index.h"

namespace smtnmt {
namespace {

struct Neighbour {
  WordId word;
  std::uint32_t count;
};

class Exchange {
 public:
  // The word `words` is the edge of a sentence, and has the class `classes` to itself.
  Exchange(Rows sentences, std::size_t words, std::size_t classes)
      : classes_(classes), class_of_(words + 1, classes), counts_(words + 1), sizes_(classes + 1), order_(words) {
    for (std::size_t n = 1; n < entropies_.size(); ++n) entropies_[n] = n * std::log(n);
    count_bigrams(sentences, words);
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, [&](WordId a, WordId b) { return counts_[a] > counts_[b]; });
    for (std::size_t rank = 0; rank < words; ++rank) class_of_[order_[rank]] = rank % classes;
    for (const int side : {0, 1}) joint_[side].resize((classes + 1) * (classes + 1));
    for (WordId word = 0; word <= words; ++word) {
      sizes_[class_of_[word]] += counts_[word];
      for (const auto [next, count] : neighbours_[1][word]) add(1, class_of_[word], class_of_[next], count);
    }
  }

  // False if no word moved.
  bool pass() {
    bool moved = false;
    for (const WordId word : order_) moved |= move(word);
    return moved;
  }

  std::vector<std::uint32_t> result() const { return {class_of_.begin(), class_of_.end() - 1}; }

 private:
  void count_bigrams(Rows sentences, WordId edge) {
    HashIndex index;
    std::vector<std::pair<WordId, Neighbour>> bigrams;
    const auto count = [&](WordId first, WordId second) {
      const auto is_it = [&](std::uint32_t k) { return bigrams[k].first == first && bigrams[k].second.word == second; };
      const auto [at, added] = index.insert(mix(0, std::uint64_t{first} << 32 | second), is_it);
      if (added) bigrams.push_back({first, {second, 0}});
      ++bigrams[at].second.count;
      ++counts_[first];
    };
    for (std::size_t sentence = 0; sentence < sentences.size(); ++sentence) {
      WordId last = edge;
      for (const WordId word : sentences[sentence]) count(std::exchange(last, word), word);
      count(last, edge);
    }
    for (auto& side : neighbours_) side.resize(edge + 1);
    for (const auto& [first, second] : bigrams) {
      neighbours_[1][first].push_back(second);
      neighbours_[0][second.word].push_back({first, second.count});
    }
  }

  double entropy(std::int64_t n) const { return n < std::ssize(entropies_) ? entropies_[n] : n * std::log(n); }

  // To how often the class `own` has the class `other` on that side.
  void add(int side, std::size_t own, std::size_t other, std::int64_t count) {
    joint_[side][other * (classes_ + 1) + own] += count;
    joint_[!side][own * (classes_ + 1) + other] += count;
  }

  bool move(WordId word) {
    std::int64_t repeats = 0;
    for (const int side : {0, 1}) {
      met_[side].assign(classes_ + 1, 0);
      for (const auto [other, count] : neighbours_[side][word]) {
        other == word ? repeats = count : met_[side][class_of_[other]] += count;
      }
    }
    const auto place = [&](std::size_t own, int sign) {
      for (const int side : {0, 1}) {
        for (std::size_t other = 0; other <= classes_; ++other) {
          if (met_[side][other]) add(side, own, other, sign * met_[side][other]);
        }
      }
      add(1, own, own, sign * repeats);
      sizes_[own] += sign * counts_[word];
    };
    const std::uint32_t before = class_of_[word];
    place(before, -1);
    gains_.resize(classes_);
    for (std::size_t own = 0; own < classes_; ++own) {
      // The loop below counts the two sides of a class's bigram with itself apart.
      const std::int64_t self = joint_[0][own * (classes_ + 2)], left = met_[0][own], right = met_[1][own];
      gains_[own] = entropy(self + left + right + repeats) - entropy(self + left) - entropy(self + right) +
                    entropy(self) - 2 * (entropy(sizes_[own] + counts_[word]) - entropy(sizes_[own]));
    }
    for (const int side : {0, 1}) {
      for (std::size_t other = 0; other <= classes_; ++other) {
        const std::int64_t count = met_[side][other], *row = &joint_[side][other * (classes_ + 1)];
        for (std::size_t own = 0; count && own < classes_; ++own)
          gains_[own] += entropy(row[own] + count) - entropy(row[own]);
      }
    }
    const std::uint32_t best = std::ranges::max_element(gains_) - gains_.begin();
    place(class_of_[word] = gains_[best] > gains_[before] + 1e-6 ? best : before, 1);
    return class_of_[word] != before;
  }

  std::size_t classes_;
  std::vector<std::uint32_t> class_of_;
  std::vector<std::int64_t> counts_, sizes_;
  std::vector<WordId> order_;
  std::vector<double> entropies_ = std::vector<double>(1 << 16), gains_;
  // By side: before a word, then after it.
  std::array<std::vector<std::vector<Neighbour>>, 2> neighbours_;
  std::array<std::vector<std::int64_t>, 2> joint_, met_;
};

}  // namespace

std::vector<std::uint32_t> word_classes(Rows sentences, std::size_t words, std::size_t classes, std::size_t passes) {
  Exchange exchange(sentences, words, classes);
  while (passes-- && exchange.pass()) {
  }
  return exchange.result();
}

}  // namespace smtnmt
