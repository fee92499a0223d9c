#pragma once

#include <stdexcept>

namespace stagesim {

/// The kernel could not be run. The message names the cause and the remedy.
/// A fault of the kernel itself is never an Error: it is a finding in the report.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace stagesim
