#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace stagesim::tools::process {

struct ProcessOptions {
    std::chrono::milliseconds timeout = std::chrono::minutes(10);
    /// Of standard output and standard error together.
    std::size_t output_bytes = std::size_t{64} << 20U;
};

struct ProcessResult {
    enum class Ending { exited, signalled, timed_out, wrote_too_much };

    Ending ending = Ending::exited;
    /// The exit status, or the signal's number.
    int status = 0;
    std::string output;
    std::string errors;

    bool succeeded() const { return ending == Ending::exited && status == 0; }
};

/// Runs a program, found on the PATH, with no shell and no input. When this returns, its process group is
/// gone. Throws an Error if it cannot be started. Several threads may call it at once.
ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options = {});

/// Replaces this process by the program. Throws an Error if it cannot be started.
[[noreturn]] void become(std::vector<std::string> command);

} // namespace stagesim::tools::process
