#pragma once

#include "tools/lab/answers/program_job.hpp"

// Labs whose answer is a whole CUDA program.
namespace stagesim::tools::programs {

/// `stagesim worker program`: builds the sources in the working directory, runs them, and prints the results
/// as JSON. It answers as isa/serialization/exit_status.hpp says, and returns the exit status.
int perform(const answers::ProgramJob& job);

/// `stagesim worker start`: becomes the program, confined. It prints into the file, and its only socket is
/// the simulator's.
[[noreturn]] void start_confined(const std::filesystem::path& printed,
                                 const std::vector<std::string>& command);

} // namespace stagesim::tools::programs
