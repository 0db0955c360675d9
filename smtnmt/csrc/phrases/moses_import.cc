#include "phrases/moses_import.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/hash.h"
#include "phrases/table_writer.h"
#include "text/split.h"
#include "util/double-conversion/double-conversion.h"

namespace smtnmt {
namespace {

// Moses' stand-in for the log of zero.
constexpr double kLeastLog = -100;

// Blocks this large go back to the system when they are freed, and cost nothing until they are filled.
constexpr std::size_t kBlockWords = 1 << 24,
                      kLongestRecord = kMaxPhraseLength * (kMaxPhraseLength + 2) + 2 * kMaxScores;

std::string_view take_column(std::string_view& line) {
  const std::size_t end = std::min(line.find(kColumnSeparator), line.size());
  const std::string_view column = line.substr(0, end);
  line.remove_prefix(std::min(line.size(), end + kColumnSeparator.size()));
  return column;
}

float parse_log(std::string_view text, std::size_t line) {
  static const double_conversion::StringToDoubleConverter converter(0, NAN, NAN, nullptr, nullptr);
  int used = 0;
  const double value = converter.StringToDouble(text.data(), text.size(), &used);
  if (!(value >= 0) || std::isinf(value)) throw InputError(line, "'" + std::string(text) + "' is not a probability.");
  return std::max(std::log(value), kLeastLog);
}

bool is_blank(std::string_view line) { return line.find_first_not_of(' ') == line.npos; }

}  // namespace

MosesImporter::MosesImporter(std::size_t scores, std::size_t reordering_scores)
    : scores_(scores), reordering_scores_(reordering_scores) {}

std::string_view MosesImporter::parse(std::string_view line, std::size_t number, std::size_t scores) {
  source_.clear();
  target_.clear();
  values_.clear();
  for_each_token(take_column(line), [&](std::string_view word) { source_.push_back(source_words_.add(word)); });
  for_each_token(take_column(line), [&](std::string_view word) { target_.push_back(target_words_.add(word)); });
  if (source_.empty() || target_.empty()) throw InputError(number, "expected `source ||| target ||| scores`.");
  if (std::max(source_.size(), target_.size()) > kMaxPhraseLength) {
    throw InputError(number, "a phrase is longer than the limit of " + std::to_string(kMaxPhraseLength) + " words.");
  }
  for_each_token(take_column(line), [&](std::string_view score) { values_.push_back(parse_log(score, number)); });
  if (values_.size() != scores) {
    throw InputError(number, "found " + std::to_string(values_.size()) + " scores, but num-features is " +
                                 std::to_string(scores) + ".");
  }
  return line;
}

std::uint64_t MosesImporter::pair_hash() const { return hash_words(source_, ~hash_words(target_)); }

bool MosesImporter::is_pair(std::uint32_t record) const {
  const Record known(records_[record]);
  return std::ranges::equal(known.source(), source_) && std::ranges::equal(known.target(), target_);
}

std::span<const float> MosesImporter::row(std::uint32_t number) const {
  return std::span(rows_).subspan(number * reordering_scores_, reordering_scores_);
}

void MosesImporter::add_phrases(std::string_view block) {
  for_each_line(block, [&](std::string_view line) {
    ++phrase_lines_;
    if (is_blank(line)) return;
    std::string_view rest = parse(line, phrase_lines_, scores_);
    links_.clear();
    parse_links(take_column(rest), source_.size(), target_.size(), phrase_lines_, links_);
    if (reordering_scores_ &&
        pairs_.insert(pair_hash(), [&](std::uint32_t pair) { return is_pair(first_records_[pair]); }).second) {
      first_records_.push_back(records_.size());
    }
    if (blocks_.empty() || blocks_.back().size() > kBlockWords - kLongestRecord)
      blocks_.emplace_back().reserve(kBlockWords);
    std::vector<std::uint32_t>& words = blocks_.back();
    records_.push_back(words.data() + words.size());
    Record::append(source_, target_, links_, 0, kNoReordering, words);
    append_floats(values_, words);
    words.push_back(0);
  });
}

std::size_t MosesImporter::add_reordering(std::string_view block) {
  std::size_t matched = 0;
  for_each_line(block, [&](std::string_view line) {
    ++reordering_lines_;
    if (is_blank(line)) return;
    parse(line, reordering_lines_, reordering_scores_);
    const std::uint32_t pair = pairs_.find(pair_hash(), [&](std::uint32_t k) { return is_pair(first_records_[k]); });
    if (pair == HashIndex::kAbsent) return;
    std::uint32_t* record = records_[first_records_[pair]];
    std::uint64_t hash = 0;
    for (const float value : values_) hash = mix(hash, std::bit_cast<std::uint32_t>(value));
    const auto [number, added] =
        row_index_.insert(hash, [&](std::uint32_t k) { return std::ranges::equal(row(k), values_); });
    if (added) rows_.insert(rows_.end(), values_.begin(), values_.end());
    record[Record(record).end() - record + scores_] = number;
    Record::set_tag(*record, std::min(kFirstSharedReordering + number, kOwnReordering));
    ++matched;
  });
  return matched;
}

void MosesImporter::write(const std::string& path, const std::string& tmp) {
  pairs_ = HashIndex();
  first_records_ = std::vector<std::uint32_t>();
  const std::vector<WordId> source_ids = source_words_.sort(), target_ids = target_words_.sort();
  std::vector<Record> records;
  records.reserve(records_.size());
  for (std::uint32_t* word : std::exchange(records_, {})) {
    const Record& record = records.emplace_back(word);
    for (const WordId old_id : record.source()) *++word = source_ids[old_id];
    for (const WordId old_id : record.target()) *++word = target_ids[old_id];
  }
  sort_records(records, source_words_, target_words_);

  TableHeader header;
  header.scores = scores_;
  header.reordering_scores = reordering_scores_;
  TableWriter writer(path, tmp, header, source_words_, target_words_);
  TablePart part;
  for (std::size_t k = 0; k < records.size(); ++k) {
    const Record& record = records[k];
    if (k && record.source()[0] != records[k - 1].source()[0] && part.bytes() > 1 << 20) {
      writer.append(std::exchange(part, {}));
    }
    values_.resize(scores_);
    std::memcpy(values_.data(), record.end(), scores_ * sizeof(float));
    if (record.tag() == kOwnReordering) std::ranges::copy(row(record.end()[scores_]), std::back_inserter(values_));
    part.add(record, record.tag(), values_);
  }
  writer.append(std::move(part));
  writer.finish(
      std::span(rows_).first(std::min(rows_.size(), (kOwnReordering - kFirstSharedReordering) * reordering_scores_)));
}

}  // namespace smtnmt
