#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace smtnmt {

// The upper envelope of the lines intercept + step × slope.
class Envelope {
 public:
  struct Segment {
    double start;  // The step from which this line is on top; minus infinity for the first.
    float slope, intercept;
    std::uint32_t line;
  };

  // From left to right. Of equal lines the first counts. The result is valid until the next call.
  std::span<const Segment> operator()(std::span<const float> slopes, std::span<const float> intercepts);

 private:
  void keep_outer_lines(std::span<const float> slopes, std::span<const float> intercepts);

  std::vector<Segment> lines_;
};

}  // namespace smtnmt
