#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace smtnmt {

// A fault in what the user gave. Python adds the name of the file.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  InputError(std::size_t line, const std::string& cause)
      : std::runtime_error("line " + std::to_string(line) + ": " + cause) {}
};

}  // namespace smtnmt
