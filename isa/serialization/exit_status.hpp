#pragma once

// A compiled DSL file is run with the instruction limit as its one argument. It writes the serialized
// programs to standard output, and everything else, the file's own printing included, to standard error.
namespace stagesim::isa::serialization {

/// The exit status which says that standard output holds an error message instead of programs.
inline constexpr int recorder_refused = 86;

} // namespace stagesim::isa::serialization
