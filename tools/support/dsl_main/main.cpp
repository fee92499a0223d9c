#include "isa/frontends/dsl/definition.hpp"
#include "isa/serialization/exit_status.hpp"
#include "isa/serialization/serialization.hpp"
#include "tools/support/flag_names/flag_names.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace {

/// Runs before any code of the user's file.
std::FILE* take_over_process() noexcept {
    // A file that hangs must not outlive an interrupted stagesim.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::FILE* const channel = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return channel;
}

std::FILE* const parent = take_over_process();

[[noreturn]] void hand_over(std::string_view bytes, int status) {
    std::fwrite(bytes.data(), 1, bytes.size(), parent);
    std::fflush(nullptr);
    std::_Exit(status);
}

} // namespace

/// The linker's `--wrap=main` starts the program here, so that a file's own main() is never run.
extern "C" int __wrap_main(int argument_count, char** arguments) {
    using namespace stagesim;
    tools::flag_names::use_in_messages();
    std::string_view kernel;
    try {
        const std::uint64_t limit =
            argument_count > 1 ? std::stoull(arguments[1]) : dsl::default_instruction_limit;
        std::vector<isa::Program> programs;
        for (const dsl::detail::Body& body : dsl::detail::announced_kernels()) {
            kernel = body.name;
            programs.push_back(record_body(body, limit).program());
        }
        hand_over(isa::serialization::serialize(programs), 0);
    } catch (const Error& error) {
        hand_over(error.what(), isa::serialization::recorder_refused);
    } catch (const std::exception& exception) {
        hand_over(fmt::format("the C++ code of kernel '{}' threw an exception while it was recorded: {}",
                              kernel, exception.what()),
                  isa::serialization::recorder_refused);
    }
}
