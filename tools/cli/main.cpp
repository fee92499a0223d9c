#include "sim/report/terminal.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/flag_names/flag_names.hpp"

#include <stagesim/stagesim.hpp>

#include <malloc.h>

#include <cstdio>

namespace stagesim::tools::cli {
namespace {

constexpr std::string_view program_examples = R"(Examples:
  stagesim run examples/wait_ack.cpp --kernel interleaved
  stagesim check reduce.cl --global 1024 --local 256 --arg in=iota:1024
  stagesim profile transpose.cu --grid 32,32 --block 32,8 --arg n=1024
  stagesim exec scan.cu -- 1024
  stagesim compare examples/wait_ack.cpp
  stagesim run --help

Exit status: 0 no error found, 1 the kernel has errors, 2 it could not be run.)";

flags::Command program_command() {
    return {.name = "stagesim",
            .summary = "A GPU emulator for memory staging: it finds races and predicts stalls.",
            .examples = std::string(program_examples),
            .subcommands = {
                run_command(),
                check_command(),
                profile_command(),
                verify_command(),
#ifdef STAGESIM_RUNS_PROGRAMS
                exec_command(),
                nvcc_command(),
#endif
                compare_command(),
                sweep_command(),
                merge_command(),
                export_command(),
                devices_command(),
                lab_command(),
                grade_command(),
                worker_command(),
            }};
}

int report_failure(std::string_view cause) {
    const std::string text = sim::report::printable(cause.substr(0, cause.find_last_not_of('\n') + 1));
    std::fprintf(stderr, "stagesim: %s\n", text.c_str());
    return flags::status_cannot_run;
}

} // namespace
} // namespace stagesim::tools::cli

int main(int count, char** words) {
    using namespace stagesim::tools::cli;
    // A long kernel's millions of small blocks are slow to gather up again from the fast bins.
    mallopt(M_MXFAST, 0);
    stagesim::tools::flag_names::use_in_messages();
    try {
        return dispatch(program_command(), std::string(stagesim::version()),
                        std::vector<std::string>(words + 1, words + count));
    } catch (const std::bad_alloc&) {
        return report_failure("this machine ran out of memory: use a smaller launch or smaller buffers");
    } catch (const std::exception& error) {
        return report_failure(error.what());
    }
}
