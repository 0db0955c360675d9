#include "tune/envelope.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <tuple>

namespace smtnmt {
namespace {

// The compiler maps these to SSE2 or NEON, which every x86-64 and ARM machine has.
using Floats = float __attribute__((vector_size(16)));
using Mask = std::int32_t __attribute__((vector_size(16)));
constexpr std::size_t kLanes = 4;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Calls visit(first, slopes, intercepts) for each four lines. The last line fills up the last four.
template <class Visit>
void for_each_four(std::span<const float> slopes, std::span<const float> intercepts, Visit visit) {
  Floats x = {}, y = {};
  std::size_t first = 0;
  for (; first + kLanes <= slopes.size(); first += kLanes) {
    std::memcpy(&x, &slopes[first], sizeof x);
    std::memcpy(&y, &intercepts[first], sizeof y);
    visit(first, x, y);
  }
  if (first == slopes.size()) return;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    x[lane] = slopes[std::min(first + lane, slopes.size() - 1)];
    y[lane] = intercepts[std::min(first + lane, slopes.size() - 1)];
  }
  visit(first, x, y);
}

struct Point {
  float x, y;
};

// The point that lies furthest in some direction, lane by lane.
struct Furthest {
  Floats reach = Floats{} - kInfinity, x = {}, y = {};

  void consider(Floats new_reach, Floats new_x, Floats new_y) {
    const Mask further = new_reach > reach;
    reach = further ? new_reach : reach;
    x = further ? new_x : x;
    y = further ? new_y : y;
  }

  Point point() const {
    std::size_t best = 0;
    for (std::size_t lane = 1; lane < kLanes; ++lane) best = reach[lane] > reach[best] ? lane : best;
    return {x[best], y[best]};
  }
};

// How far points lie above the line through two others, of which `from` is the left one, times their distance in x.
Floats height(Point from, Point to, Floats x, Floats y) {
  return (y - from.y) * (to.x - from.x) - (x - from.x) * (to.y - from.y);
}

}  // namespace

// Seen as points (slope, intercept), the lines on the envelope are the upper hull. Two passes find five points on or
// near it, as in quickhull. Few points lie above the chain of those five, and only they are sorted.
void Envelope::keep_outer_lines(std::span<const float> slopes, std::span<const float> intercepts) {
  Furthest leftward, upward, rightward, up_left, up_right;
  for_each_four(slopes, intercepts, [&](std::size_t, Floats x, Floats y) {
    leftward.consider(-x, x, y);
    upward.consider(y, x, y);
    rightward.consider(x, x, y);
  });
  const Point left = leftward.point(), top = upward.point(), right = rightward.point();
  for_each_four(slopes, intercepts, [&](std::size_t, Floats x, Floats y) {
    up_left.consider(height(left, top, x, y), x, y);
    up_right.consider(height(top, right, x, y), x, y);
  });
  const Point chain[] = {left, up_left.point(), top, up_right.point(), right};

  lines_.clear();
  for_each_four(slopes, intercepts, [&](std::size_t first, Floats x, Floats y) {
    Mask outer = y == top.y;
    for (int k = 0; k < 4; ++k) {
      if (chain[k].x < chain[k + 1].x) outer |= height(chain[k], chain[k + 1], x, y) >= 0;
    }
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(outer);
    if (!(halves[0] | halves[1])) return;
    for (std::uint32_t line = first; line < std::min(first + kLanes, slopes.size()); ++line) {
      if (outer[line - first]) lines_.push_back({0, slopes[line], intercepts[line], line});
    }
  });
}

std::span<const Envelope::Segment> Envelope::operator()(std::span<const float> slopes,
                                                        std::span<const float> intercepts) {
  keep_outer_lines(slopes, intercepts);
  std::ranges::sort(lines_, [](const Segment& a, const Segment& b) {
    return std::tie(a.slope, b.intercept, a.line) < std::tie(b.slope, a.intercept, b.line);
  });
  std::size_t size = 0;
  for (Segment line : lines_) {
    if (size && lines_[size - 1].slope == line.slope) continue;
    line.start = -kInfinity;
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
