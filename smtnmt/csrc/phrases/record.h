#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "text/links.h"
#include "text/rows.h"

namespace smtnmt {

inline constexpr std::size_t kMaxPhraseLength = 63;

// A link within a phrase pair: the source position in the high byte, the target position in the low one.
using InnerLink = std::uint16_t;

// A view of a phrase pair that is packed into 32-bit words: a head, the source words, the target words, and the
// links, two to a word. The tag and whatever follows the links are its owner's.
class Record {
 public:
  explicit Record(const std::uint32_t* words) : words_(words) {}

  // Appends a record. `origin` is subtracted from each link.
  static void append(Phrase source, Phrase target, std::span<const Link> links, Link origin, std::uint32_t tag,
                     std::vector<std::uint32_t>& out) {
    out.push_back(head(source.size(), target.size(), links.size(), tag));
    for (const WordId word : source) out.push_back(word);
    for (const WordId word : target) out.push_back(word);
    for (std::size_t k = 0; k < links.size(); ++k) {
      const Link link = links[k] - origin;
      if (k % 2 == 0) out.push_back(0);
      out.back() |= (link_source(link) << 8 | link_target(link)) << k % 2 * 16;
    }
  }

  // Appends this record without its source words, and with another tag.
  void append_target_side(std::uint32_t tag, std::vector<std::uint32_t>& out) const {
    out.push_back(head(0, target().size(), link_count(), tag));
    out.insert(out.end(), target().data(), end());
  }

  static void set_tag(std::uint32_t& head, std::uint32_t tag) { head = (head & 0xffffff) | tag << 24; }

  Phrase source() const { return {words_ + 1, *words_ & 63}; }
  Phrase target() const { return {words_ + 1 + source().size(), *words_ >> 6 & 63}; }
  std::size_t link_count() const { return *words_ >> 12 & 4095; }
  std::uint32_t tag() const { return *words_ >> 24; }

  std::span<const std::uint32_t> packed_links() const {
    return {target().data() + target().size(), (link_count() + 1) / 2};
  }
  Link link(std::size_t k) const {
    const auto inner = static_cast<InnerLink>(packed_links()[k / 2] >> k % 2 * 16);
    return make_link(inner >> 8, inner & 255);
  }

  const std::uint32_t* begin() const { return words_; }
  const std::uint32_t* end() const { return packed_links().data() + packed_links().size(); }

 private:
  static std::uint32_t head(std::uint32_t source, std::uint32_t target, std::uint32_t links, std::uint32_t tag) {
    return source | target << 6 | links << 12 | tag << 24;
  }

  const std::uint32_t* words_;
};

inline void append_floats(std::span<const float> values, std::vector<std::uint32_t>& out) {
  for (const float value : values) out.push_back(std::bit_cast<std::uint32_t>(value));
}

// The order of phrases in a table, which is that of their lines in Moses' sorted text: a phrase compares as if
// the column separator followed it.
struct PhraseOrder {
  WordId separator;

  WordId word(Phrase phrase, std::size_t at) const { return at < phrase.size() ? phrase[at] : separator; }
  std::uint64_t first_two(Phrase phrase) const { return std::uint64_t{phrase[0]} << 32 | word(phrase, 1); }

  std::strong_ordering compare(Phrase left, Phrase right) const {
    std::size_t at = 0;
    while (at < left.size() && at < right.size() && left[at] == right[at]) ++at;
    return word(left, at) <=> word(right, at);
  }
};

}  // namespace smtnmt
