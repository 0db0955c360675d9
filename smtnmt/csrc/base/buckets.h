#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "base/file.h"

namespace smtnmt {

// Where a job may put its work.
struct Resources {
  std::size_t threads;
  std::size_t memory;  // Bytes.
  std::string tmp;
};

// Distributes records of 32-bit words over buckets, from many threads. What exceeds `memory` bytes goes to a
// temporary file. Records stay whole, but their order within a bucket is arbitrary.
class Buckets {
 public:
  Buckets(std::size_t count, std::size_t threads, std::size_t memory, const std::string& tmp);

  std::size_t size() const { return buckets_.size(); }

  // The buffer to which `thread` may append one record for `bucket`.
  std::vector<std::uint32_t>& buffer(std::size_t bucket, std::size_t thread) {
    std::vector<std::uint32_t>& words = buffers_[thread * size() + bucket];
    if (words.size() >= chunk_words_) flush(bucket, words);
    return words;
  }

  // All records of a bucket, which is left empty. Call it once all writing has ended.
  std::vector<std::uint32_t> take(std::size_t bucket);

 private:
  struct Chunk {
    std::vector<std::uint32_t> words;  // Empty if the chunk is in the file.
    std::uint64_t offset;
    std::size_t size;
  };

  void flush(std::size_t bucket, std::vector<std::uint32_t>& words);

  std::vector<std::vector<Chunk>> buckets_;
  std::vector<std::vector<std::uint32_t>> buffers_;
  std::size_t chunk_words_;
  std::size_t memory_;
  std::atomic<std::size_t> flushed_bytes_ = 0;
  std::atomic<std::uint64_t> file_size_ = 0;
  std::mutex mutex_;
  File file_;
};

}  // namespace smtnmt
