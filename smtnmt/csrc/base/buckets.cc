#include "base/buckets.h"

#include <algorithm>
#include <utility>

namespace smtnmt {

Buckets::Buckets(std::size_t count, std::size_t threads, std::size_t memory, const std::string& tmp)
    : buckets_(count),
      buffers_(count * threads),
      // A quarter of the memory is for the threads' buffers, which may grow to twice a chunk.
      chunk_words_(std::clamp<std::size_t>(memory / 8 / sizeof(std::uint32_t) / buffers_.size(), 500, 8000)),
      memory_(memory / 4 * 3),
      file_(File::temporary(tmp)) {}

void Buckets::flush(std::size_t bucket, std::vector<std::uint32_t>& words) {
  const auto bytes = std::as_bytes(std::span(words));
  Chunk chunk{{}, 0, words.size()};
  if (flushed_bytes_.fetch_add(bytes.size()) < memory_) {
    chunk.words = words;
  } else {
    chunk.offset = file_size_.fetch_add(bytes.size());
    file_.write(chunk.offset, bytes);
  }
  words.clear();
  const std::lock_guard lock(mutex_);
  buckets_[bucket].push_back(std::move(chunk));
}

std::vector<std::uint32_t> Buckets::take(std::size_t bucket) {
  std::vector<Chunk> chunks = std::exchange(buckets_[bucket], {});
  for (std::size_t at = bucket; at < buffers_.size(); at += size()) {
    const std::size_t left = buffers_[at].size();
    if (left) chunks.push_back({std::exchange(buffers_[at], {}), 0, left});
  }
  std::size_t total = 0;
  for (const Chunk& chunk : chunks) total += chunk.size;
  std::vector<std::uint32_t> words(total);
  std::uint32_t* next = words.data();
  for (const Chunk& chunk : chunks) {
    if (chunk.words.empty()) file_.read(chunk.offset, std::as_writable_bytes(std::span(next, chunk.size)));
    std::ranges::copy(chunk.words, next);
    next += chunk.size;
  }
  return words;
}

}  // namespace smtnmt
