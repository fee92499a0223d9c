#pragma once

#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

namespace stagesim::tools::server {

struct ProgramRun {
    Report report;
    /// As a shell gives it: 128 and the signal's number for a crash.
    int status = 0;
    /// Why stagesim could not go on; empty if it could.
    std::string problem;
};

/// Starts a program, which keeps this process's input and output, and simulates its device until it ends or
/// Ctrl-C is pressed. `command` starts with the path of the executable; the program sees `name` in its place.
/// Throws an Error if it cannot be started.
ProgramRun run_program(const std::vector<std::string>& command, const std::string& name, Options options,
                       bool profiles);

} // namespace stagesim::tools::server
