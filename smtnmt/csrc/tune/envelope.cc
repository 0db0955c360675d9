#include "tune/envelope.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace smtnmt {

std::span<const Envelope::Segment> Envelope::operator()(std::span<const float> slopes,
                                                        std::span<const float> intercepts) {
  // Seen as points (slope, intercept), the lines on the envelope are the upper hull. Three of its corners are easy to
  // find, and few points lie above the two chords between them. Only those are sorted.
  const std::uint32_t count = slopes.size();
  std::uint32_t left = 0, top = 0, right = 0;
  for (std::uint32_t line = 1; line < count; ++line) {
    const float slope = slopes[line], intercept = intercepts[line];
    if (slope <= slopes[left] && (slope < slopes[left] || intercept > intercepts[left])) left = line;
    if (slope >= slopes[right] && (slope > slopes[right] || intercept > intercepts[right])) right = line;
    if (intercept > intercepts[top]) top = line;
  }
  const float x = slopes[top], y = intercepts[top];
  const float left_x = slopes[left] - x, left_y = intercepts[left] - y;
  const float right_x = slopes[right] - x, right_y = intercepts[right] - y;
  kept_.resize(count + 3);
  std::size_t kept = 0;
  for (const std::uint32_t corner : {left, top, right}) kept_[kept++] = corner;
  for (std::uint32_t line = 0; line < count; ++line) {
    const float dx = slopes[line] - x, dy = intercepts[line] - y;
    kept_[kept] = line;
    kept += ((dy * left_x < dx * left_y) & (dx < 0)) | ((dy * right_x > dx * right_y) & (dx > 0));
  }

  lines_.clear();
  for (const std::uint32_t line : std::span(kept_.data(), kept))
    lines_.push_back({0, slopes[line], intercepts[line], line});
  std::ranges::sort(lines_, [](const Segment& a, const Segment& b) {
    return std::tie(a.slope, b.intercept, a.line) < std::tie(b.slope, a.intercept, b.line);
  });
  std::size_t size = 0;
  for (Segment line : lines_) {
    if (size && lines_[size - 1].slope == line.slope) continue;
    line.start = -std::numeric_limits<double>::infinity();
    for (; size; --size) {
      const Segment& last = lines_[size - 1];
      line.start = (double{last.intercept} - line.intercept) / (double{line.slope} - last.slope);
      if (line.start > last.start) break;
    }
    lines_[size++] = line;
  }
  return {lines_.data(), size};
}

}  // namespace smtnmt
