#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace smtnmt {

// Calls work(item, thread) for each item in [0, count), handing out `grain` items at a time, in order.
// `thread` is below `threads`, and indexes per-thread state. The first exception stops all and is thrown again.
template <class Work>
void parallel_for(std::size_t count, std::size_t threads, Work work, std::size_t grain = 1) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto run = [&](std::size_t thread) {
    try {
      for (std::size_t first; (first = next.fetch_add(grain)) < count;) {
        for (std::size_t item = first; item < std::min(count, first + grain); ++item) work(item, thread);
      }
    } catch (...) {
      next = count;
      const std::lock_guard lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::thread> others;
  for (std::size_t thread = 1; thread < threads && thread * grain < count; ++thread) others.emplace_back(run, thread);
  run(0);
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

// Keeps each thread's state on cache lines of its own.
template <class State>
struct alignas(128) PerThread : State {
  using State::State;
};

}  // namespace smtnmt
