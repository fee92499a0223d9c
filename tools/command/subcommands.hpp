#pragma once

#include "tools/flags/command.hpp"

// To add a subcommand: write a function like these in a file of its own, and list it in main.cpp.
namespace stagesim::tools {

Command run_command();
Command check_command();
Command profile_command();
Command compare_command();
Command sweep_command();
Command merge_command();
Command export_command();
Command devices_command();
Command lab_command();
Command grade_command();
Command worker_command();

} // namespace stagesim::tools
