#pragma once

#include <span>
#include <vector>

#include "search/lattice.h"

namespace smtnmt {

// The unweighted features of a complete path. The search carries only their weighted sum.
std::vector<float> path_features(std::span<const Arc* const> path, const Model& model);

}  // namespace smtnmt
