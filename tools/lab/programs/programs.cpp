#include "tools/lab/programs/programs.hpp"

#include "isa/serialization/exit_status.hpp"
#include "sim/inputs/text.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/lab/answers/trial_result.hpp"
#include "tools/lab/sandbox/caps.hpp"
#include "tools/runtime/compiler/build.hpp"
#include "tools/runtime/protocol/channel.hpp"
#include "tools/runtime/server/run_program.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

namespace stagesim::tools::programs {
namespace {

namespace fs = std::filesystem;

std::string printed_in(const fs::path& file) {
    constexpr std::size_t most_printed = 256 << 10;
    std::string text(most_printed, '\0');
    std::ifstream stream(file);
    text.resize(stream.read(text.data(), most_printed).gcount());
    return text;
}

answers::TrialResult result_of(const server::ProgramRun& run, const answers::ProgramJob& job) {
    answers::TrialResult result{.error = answers::first_error(run.report)};
    if (!run.report.program_ending.empty()) {
        const std::string ending = "the program " + run.report.program_ending;
        result.wrong_output = {ending.substr(0, ending.find_last_not_of('.') + 1),
                               "the program does not end well"};
    }
    for (const std::string& name : job.counts) {
        answers::Measured& measured = result.counts[name] = {};
        for (const LaunchSummary& launches : run.report.launches) {
            add_launches(answers::find_count(name), *launches.first, launches.count, measured);
        }
    }
    return result;
}

std::vector<answers::TrialResult> build_and_run(const answers::ProgramJob& job) {
    const process::TemporaryDirectory folder;
    const fs::path program = folder.path() / "program";
    const fs::path printed = folder.path() / "printed.txt";
    Options options{.device = job.device,
                    .threads = 1,
                    .times_all_groups = true,
                    .advises = false,
                    .limits = answers::lab_limits};
    // The counts come from the reports that an inspection keeps.
    options.inspects = !job.counts.empty();
    if (!job.device_text.empty()) {
        options.device = folder.path() / "device.toml";
        course::write_file(options.device, job.device_text);
    }
    const unsigned target = sim::devices::cuda_target(sim::devices::load_device(options.device));
    program_compiler::build_program({job.sources.begin(), job.sources.end()}, program,
                                    {.include_directories = {"."}, .compute_capability = target});
    if (!job.forbidden.empty()) {
        for (const Kernel& kernel :
             import_module(job.sources.front(), {.include_directories = {"."}, .compute_capability = target})
                 .kernels()) {
            answers::refuse_forbidden(job.forbidden, kernel.program());
        }
    }
    std::vector<answers::TrialResult> results;
    for (const std::vector<std::string>& arguments : job.runs) {
        std::vector<std::string> command{
            installation::this_program(), "worker", "start", printed, "--", program};
        command.insert(command.end(), arguments.begin(), arguments.end());
        results.push_back(
            result_of(server::run_program(command, program, options, !job.counts.empty()), job));
        results.back().printed = printed_in(printed);
        fs::remove(printed);
    }
    return results;
}

} // namespace

int perform(const answers::ProgramJob& job) {
    try {
        impose(sandbox::program_marking_caps);
        console::print(results_json(build_and_run(job)));
        return 0;
    } catch (const Error& error) {
        console::print(error.what());
        return isa::serialization::recorder_refused;
    }
}

void start_confined(const fs::path& printed, const std::vector<std::string>& command) {
    // Both lose the mark that closes them when the program starts.
    const int connection = dup(protocol::connect_to(std::getenv(protocol::socket_variable)));
    const int output = dup2(open(printed.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR),
                            STDOUT_FILENO);
    if (connection < 0 || output < 0) {
        throw Error(fmt::format("cannot connect the program: {}", std::strerror(errno)));
    }
    setenv(protocol::connection_variable, std::to_string(connection).c_str(), 1);
    sandbox::confine_program();
    process::become(command);
}

} // namespace stagesim::tools::programs
