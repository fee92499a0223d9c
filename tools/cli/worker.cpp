#include "sim/inputs/text.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/teaching.hpp"
#include "tools/lab/grading/grade.hpp"
#include "tools/lab/sandbox/untrusted.hpp"
#include "tools/support/installation/bundle.hpp"

#ifdef STAGESIM_RUNS_PROGRAMS
#include "tools/lab/programs/programs.hpp"
#endif

// The processes that stagesim starts for itself.
namespace stagesim::tools::cli {
namespace {

struct WorkerSettings {
    /// The positional arguments.
    std::vector<std::string> words;
    /// What follows "--".
    std::vector<std::string> command;
    IsolationFlags isolation;
};

flags::Command worker(std::string name, std::string usage, int (*run)(const WorkerSettings&)) {
    const auto settings = std::make_shared<WorkerSettings>();
    return {.name = std::move(name),
            .summary = std::move(usage),
            .groups = {{"Options", {flags::list_flag("WORDS", "", "As above", settings->words)}},
                       settings->isolation.flags()},
            .run = [settings, run] { return run(*settings); },
            .passed_on = &settings->command};
}

int mark(const WorkerSettings& settings) {
    grading::mark_in_worker(settings.words.at(0), settings.words.at(1), settings.isolation.isolation());
    return flags::status_clean;
}

int compile(const WorkerSettings& settings) {
    const unsigned cuda_target = sim::inputs::parse_count(settings.words.at(1));
    return sandbox::hand_over_kernels(settings.words.at(0),
                                      {settings.words.begin() + 2, settings.words.end()}, cuda_target);
}

int enclose(const WorkerSettings& settings) {
    sandbox::enclose(settings.isolation.isolation(), settings.command);
}

int bundle(const WorkerSettings& settings) {
    installation::bundle(settings.words.at(0));
    return flags::status_clean;
}

#ifdef STAGESIM_RUNS_PROGRAMS
int run_program(const WorkerSettings& settings) {
    return programs::perform(answers::parse_job(settings.command.at(0)));
}

int start_program(const WorkerSettings& settings) {
    programs::start_confined(settings.words.at(0), settings.command);
}
#endif

} // namespace

flags::Command worker_command() {
    return {.name = "worker",
            .summary = "The processes that 'stagesim lab', 'stagesim grade' and CPack start",
            .subcommands =
                {
                    worker("mark", "LAB FILE: print the verdict on one answer", mark),
                    worker("compile", "FILE TARGET KERNEL...: print one answer's programs", compile),
                    worker("enclose", "-- COMMAND: run it, kept from the user's files", enclose),
#ifdef STAGESIM_RUNS_PROGRAMS
                    worker("program", "-- JOB: build and run an answer that is a whole program", run_program),
                    worker("start", "OUTPUT -- COMMAND: become that program, confined", start_program),
#endif
                    worker("bundle", "PREFIX: complete it, to run on a machine without stagesim's packages",
                           bundle),
                },
            .is_hidden = true};
}

} // namespace stagesim::tools::cli
