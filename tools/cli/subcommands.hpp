#pragma once

#include "tools/cli/flags/command.hpp"

// To add a subcommand: write a function like these in a file of its own, and list it in main.cpp.
namespace stagesim::tools::cli {

flags::Command run_command();
flags::Command check_command();
flags::Command profile_command();
flags::Command verify_command();
/// These two are there only with the importer.
flags::Command exec_command();
flags::Command nvcc_command();
flags::Command compare_command();
flags::Command sweep_command();
flags::Command merge_command();
flags::Command export_command();
flags::Command devices_command();
flags::Command lab_command();
flags::Command grade_command();
flags::Command worker_command();

} // namespace stagesim::tools::cli
