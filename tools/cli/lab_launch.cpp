#include "tools/cli/lab_launch.hpp"

#include "sim/inputs/formula.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/lab/answers/choices.hpp"
#include "tools/lab/student/student_folder.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {

std::unique_ptr<LabLaunch> LabLaunch::find(request::Request& request) {
    const std::filesystem::path place = (std::filesystem::current_path() / request.file).lexically_normal();
    const std::optional<std::filesystem::path> root = student::StudentFolder::root_above(place);
    std::unique_ptr<LabLaunch> launch;
    if (root && (request.file.empty() || request.sizes == LaunchSizes{}) && place.extension() != ".sim") {
        const student::StudentFolder folder(*root);
        const course::Lab* const lab = folder.lab_at(place);
        request.file = lab != nullptr && request.file.empty() ? folder.answer(*lab).string() : request.file;
        if (lab != nullptr && request.sizes == LaunchSizes{}) {
            const std::vector<std::string> kernels = lab->rubric.kernels();
            if (request.kernel.empty() ? !kernels.empty() : std::ranges::count(kernels, request.kernel) > 0) {
                launch = std::make_unique<LabLaunch>(*lab, request);
            }
        }
    }
    if (request.file.empty()) {
        throw Error("FILE is required: name a .cpp (DSL), .cl, .cu or .sim file");
    }
    return launch;
}

LabLaunch::LabLaunch(course::Lab lab, request::Request& request) : lab_(std::move(lab)) {
    course::Rubric& rubric = lab_.rubric;
    rubric.cases.resize(1);
    for (const std::string& text : request.arguments) {
        auto [name, value] = request::parse_assignment(text);
        // The launch and the buffers follow such a number.
        if (course::Numbers& numbers = rubric.cases.front().numbers; numbers.contains(name)) {
            numbers[name] = sim::inputs::evaluate_each(value, {}, 1).front();
        } else {
            others_.emplace(name, std::move(value));
        }
    }
    trial_ = answers::make_trials(lab_).front();
    request.kernel = request.kernel.empty() ? rubric.launches.front().kernel : request.kernel;
    launch_ = std::ranges::find(rubric.launches, request.kernel, &course::LaunchRule::kernel) -
              rubric.launches.begin();
    request.options.device = request.options.device.empty() ? rubric.device : request.options.device;
    request.options.acks = rubric.acks == Acks::manual ? Acks::manual : request.options.acks;
}

sim::inputs::Inputs LabLaunch::inputs(const request::Request& request, const isa::Program& program) {
    const course::LaunchRule& rule = lab_.rubric.launches[launch_];
    course::Numbers numbers = trial_.origin.numbers;
    numbers.merge(answers::read_choices(lab_.rubric, request.file));
    memory_ = launch_ == 0 ? answers::initial_memory(trial_)
                           : answers::Answer(lab_, request.file, {}).memory_before(trial_, launch_);
    Arguments arguments = others_;
    arguments.merge(answers::arguments_for(rule, program, trial_, numbers, memory_));
    return {program, answers::launch_for(rule, numbers), arguments, request.options.limits};
}

std::string LabLaunch::note() const {
    if (const std::size_t count = lab_.rubric.launches.size(); count > 1) {
        return fmt::format("This is only launch {} of the {} of lab {}, with {}. --kernel picks another, and "
                           "'stagesim lab check' runs them all.",
                           launch_ + 1, count, lab_.name, trial_.name());
    }
    return fmt::format("The launch and the inputs are those of lab {}, with {}. Only 'stagesim lab check' "
                       "compares the output.",
                       lab_.name, trial_.name());
}

} // namespace stagesim::tools::cli
