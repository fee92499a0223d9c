#include "sim/inputs/npy.hpp"
#include "sim/inputs/text.hpp"
#include "sim/report/terminal.hpp"
#include "sim/session/simulate.hpp"
#include "tools/cli/lab_launch.hpp"
#include "tools/cli/report_files.hpp"
#include "tools/cli/request/command_line.hpp"
#include "tools/cli/request/input_paths.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/console/output_files.hpp"

#include <fmt/format.h>

#include <ostream>

// `run`, `check` and `profile`, which differ only in their task.
namespace stagesim::tools::cli {
namespace {

struct RunSettings {
    request::Request request;
    ReportFiles report_files;
    /// A buffer's name and a path.
    std::vector<request::Assignment> saves;
    bool is_full = false;
};

void add_save(console::OutputFiles& files, const request::Assignment& save, const isa::Program& program,
              const sim::inputs::Inputs& inputs) {
    const std::size_t position = sim::inputs::slot_position(program, inputs.slots(), save.name);
    const isa::Parameter& parameter = inputs.slots()[position];
    if (parameter.kind != isa::Parameter::Kind::buffer && !inputs.is_variable(position)) {
        throw Error(fmt::format("--save: {} is not a buffer in global or constant memory", save.name));
    }
    files.add(save.value, [=, &inputs, element = sim::inputs::element_of(parameter)](std::ostream& stream) {
        // A buffer that was left out may have grown during the run.
        const std::span<const std::byte> memory = inputs.bytes(position);
        if (sim::inputs::extension_of(save.value) == ".npy") {
            sim::inputs::write_npy(stream, memory, element);
        } else {
            stream.write(reinterpret_cast<const char*>(memory.data()), std::ssize(memory));
        }
    });
}

/// The positions of the parameters that a launch file marks `dump`.
std::vector<std::size_t> dumped_positions(const request::LoadedKernel& loaded) {
    std::vector<std::size_t> positions;
    const std::vector<isa::Parameter> parameters = sim::inputs::argument_slots(loaded.kernel.program());
    for (std::size_t position = 0; loaded.launch_file && position < parameters.size(); ++position) {
        const auto& arguments = loaded.launch_file->arguments;
        if (position < arguments.size() && arguments[position].is_dumped) {
            positions.push_back(position);
        }
    }
    return positions;
}

/// What the kernel printed and its dumped buffers, which come before the report.
std::string kernel_output(const Report& report, const request::LoadedKernel& loaded,
                          const sim::inputs::Inputs& inputs) {
    std::string text = report.printed;
    if (!text.empty() && !text.ends_with('\n')) {
        text += '\n';
    }
    for (const std::size_t position :
         report.finished ? dumped_positions(loaded) : std::vector<std::size_t>()) {
        text += sim::inputs::dump_text(loaded.launch_file->arguments[position], inputs.slots()[position],
                                       inputs.bytes(position));
    }
    return sim::report::printable(text);
}

Report watch_simulation(Task task, const Kernel& kernel, const sim::inputs::Inputs& inputs, Options options,
                        bool needs_buffers) {
    const console::Watch watch(kernel.name());
    options.monitor = &console::Watch::monitor();
    using sim::session::AfterProfile;
    return sim::session::simulate(task, kernel, inputs, options,
                                  needs_buffers ? AfterProfile::memory_holds_results
                                                : AfterProfile::inputs_stay);
}

int perform(Task task, RunSettings& settings) {
    const std::unique_ptr<LabLaunch> lab = LabLaunch::find(settings.request);
    const request::LoadedKernel loaded = load_kernel(settings.request);
    const sim::inputs::Inputs inputs =
        lab ? lab->inputs(settings.request, loaded.kernel.program())
            : make_inputs(settings.request, loaded, choose_launch(settings.request, loaded));
    Report report;
    console::OutputFiles files(input_paths(settings.request, loaded));
    settings.report_files.add_to(files, report);
    const console::OutputFiles reports_alone = files;
    for (const request::Assignment& save : settings.saves) {
        add_save(files, save, loaded.kernel.program(), inputs);
    }
    const bool needs_buffers = !settings.saves.empty() || !dumped_positions(loaded).empty();
    report = watch_simulation(task, loaded.kernel, inputs,
                              settings.report_files.completed(settings.request.options), needs_buffers);
    if (lab) {
        report.notes.push_back(lab->note());
    }
    report.variant = variant_of(settings.request);
    if (!report.finished && !settings.saves.empty()) {
        report.notes.emplace_back("No buffer was saved, since the kernel did not finish.");
    }
    const bool is_refused = !report.device_refusal.empty() && report.is_clean();
    if (!report.interrupted && !is_refused) {
        (report.finished ? files : reports_alone).commit();
    }
    if (!files.takes_standard_output()) {
        console::print(kernel_output(report, loaded, inputs));
        console::print(to_text(report, {.uses_colour = console::uses_colour(), .is_full = settings.is_full}));
    }
    if (is_refused) {
        throw Error(report.device_refusal);
    }
    if (report.interrupted) {
        return flags::status_interrupted;
    }
    return report.is_clean() ? flags::status_clean : flags::status_errors_found;
}

flags::FlagGroup output_flags(RunSettings& settings) {
    const auto read_save = [&settings](const std::string& text) {
        settings.saves.push_back(request::parse_assignment(text));
    };
    flags::FlagGroup group{
        "Output",
        {flags::switch_flag("--full", "List every finding and instruction", settings.is_full),
         {"--save", "NAME=PATH", "Write a buffer afterwards: .npy or raw bytes", read_save, true}}};
    settings.report_files.add_flags(group);
    return group;
}

flags::Command task_command(Task task, std::string name, std::string summary, std::string examples) {
    const auto settings = std::make_shared<RunSettings>();
    request::Request& request = settings->request;
    flags::Flag file = file_flag(request);
    // A lab's folder has its answer.
    file.is_required = false;
    return {.name = std::move(name),
            .summary = std::move(summary),
            .examples = std::move(examples),
            .groups = {{"Options", {file, kernel_flag(request), device_flag(request)}},
                       launch_flags(request),
                       output_flags(*settings),
                       compiler_flags(request),
                       simulation_flags(request),
                       verdict_flags(request),
                       limit_flags(request)},
            .run = [task, settings] {
                return perform(task, *settings);
            }};
}

} // namespace

flags::Command run_command() {
    return task_command(Task::run, "run", "Check a kernel, then profile it", R"(Examples:
  stagesim run examples/wait_ack.cpp --kernel interleaved --device rv730
  stagesim run reduce.cl --global 1024 --local 256 --arg in=iota:1024 \
      --arg out=zeros:4 --save out=sums.npy)");
}

flags::Command check_command() {
    return task_command(Task::check, "check", "Run every work-item with all checks on",
                        R"(Examples:
  stagesim check reduce.cl --global 1024 --local 256 --arg in=iota:1024
  stagesim check launch.sim --werror --sarif findings.sarif
  stagesim check racy.cu --grid 2 --block 64 --schedule random:7)");
}

flags::Command profile_command() {
    return task_command(Task::profile, "profile", "Predict stalls and time on a device",
                        R"(Examples:
  stagesim profile transpose.cu --grid 32,32 --block 32,8 --arg n=1024
  stagesim profile launch.sim --device fermi --budget conflicts=0)");
}

} // namespace stagesim::tools::cli
