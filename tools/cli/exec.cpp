#ifdef STAGESIM_RUNS_PROGRAMS

#include "sim/session/policy.hpp"
#include "sim/session/prepared_kernel.hpp"
#include "tools/cli/report_files.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/runtime/compiler/nvcc.hpp"
#include "tools/runtime/server/run_program.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <unistd.h>

// `exec` and `nvcc`, which run and build whole programs.
namespace stagesim::tools::cli {
namespace {

struct ExecSettings {
    request::Request request;
    std::vector<std::string> files;
    std::vector<std::string> libraries;
    std::vector<std::string> arguments;
    ReportFiles report_files;
    bool profiles = false;
    bool is_full = false;
};

program_compiler::BuildOptions build_options(const ExecSettings& settings) {
    const request::Request& request = settings.request;
    std::vector<std::string> words;
    words.reserve(settings.libraries.size());
    for (const std::string& library : settings.libraries) {
        words.push_back("-l" + library);
    }
    program_compiler::BuildOptions options = program_compiler::parse_nvcc(words).options;
    options.defines = request.defines;
    options.include_directories.assign(request.include_directories.begin(),
                                       request.include_directories.end());
    options.standard = request.standard;
    options.compute_capability =
        sim::session::cuda_target(request.options).value_or(options.compute_capability);
    return options;
}

int execute(const ExecSettings& settings) {
    const Options options = settings.report_files.completed(settings.request.options);
    if (sim::session::has_budget(options.budgets) && !settings.profiles) {
        throw Error("a budget needs a profile: add --profile");
    }
    const std::vector<std::filesystem::path> inputs(settings.files.begin(), settings.files.end());
    server::ProgramRun run;
    console::OutputFiles files(inputs);
    settings.report_files.add_to(files, run.report);

    const process::TemporaryDirectory folder;
    std::vector<std::string> command{settings.files.front()};
    std::filesystem::path name = inputs.front();
    if (std::ranges::any_of(inputs, program_compiler::is_source)) {
        command.front() = folder.path() / name.replace_extension().filename();
        files.protect(program_compiler::build_program(inputs, command.front(), build_options(settings)));
    } else if (inputs.size() > 1) {
        throw Error("a program's own arguments go after --, as in 'stagesim exec ./app -- 1024'");
    } else if (!name.has_parent_path() && std::filesystem::is_regular_file(name)) {
        command.front() = "." / name;
    }
    command.insert(command.end(), settings.arguments.begin(), settings.arguments.end());
    run = server::run_program(command, name, options, settings.profiles);

    if (!run.report.interrupted) {
        files.commit();
    }
    std::fputs(
        to_text(run.report, {.uses_colour = console::uses_colour(STDERR_FILENO), .is_full = settings.is_full})
            .c_str(),
        stderr);
    if (run.report.interrupted) {
        return flags::status_interrupted;
    }
    if (run.report.count(Severity::error) > 0) {
        return flags::status_errors_found;
    }
    return run.problem.empty() ? run.status : flags::status_cannot_run;
}

} // namespace

flags::Command exec_command() {
    const auto settings = std::make_shared<ExecSettings>();
    request::Request& request = settings->request;
    flags::FlagGroup output{"Output",
                            {flags::switch_flag("--full", "List every finding", settings->is_full)}};
    settings->report_files.add_flags(output);
    flags::FlagGroup compiling = compiler_flags(request);
    compiling.flags.push_back(flags::list_flag("-l", "NAME", "Link with a library", settings->libraries));
    return {.name = "exec",
            .summary = "Run and check a whole CUDA or OpenCL program",
            .examples = R"(Examples:
  stagesim exec scan.cu -- 1024
  stagesim exec main.cpp kernels.cu -I include --profile --html scan.html
  stagesim exec ./opencl_app -- input.png)",
            .groups = {{"Options",
                        {flags::required(flags::list_flag("FILE", "", "CUDA sources, or one executable",
                                                          settings->files)),
                         device_flag(request),
                         flags::switch_flag("--profile", "Predict the time of each launch too",
                                            settings->profiles)}},
                       output,
                       compiling,
                       simulation_flags(request),
                       verdict_flags(request),
                       limit_flags(request)},
            .run = [settings] { return execute(*settings); },
            .passed_on = &settings->arguments};
}

flags::Command nvcc_command() {
    const auto words = std::make_shared<std::vector<std::string>>();
    return {.name = "nvcc",
            .summary = "Build a CUDA program for 'exec', with nvcc's flags",
            .examples = R"(Examples:
  stagesim nvcc -O2 -arch=sm_90 -o scan scan.cu
  make NVCC='stagesim nvcc')",
            .run =
                [words] {
                    console::print(program_compiler::perform(program_compiler::parse_nvcc(*words)));
                    return flags::status_clean;
                },
            .passed_on = words.get(),
            .passes_all_on = true};
}

} // namespace stagesim::tools::cli

#endif
