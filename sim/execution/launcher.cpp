#include "sim/execution/launcher.hpp"

#include "sim/execution/dispatch.hpp"
#include "sim/launch/validate.hpp"

namespace stagesim::sim {
namespace {

constexpr unsigned width_without_device = 32;

/// Whether a race-free kernel could tell how its work-items are packed into wavefronts.
bool notices_width(const isa::Instruction* instruction) {
    switch (instruction->opcode) {
    case isa::Opcode::lane_id:
    case isa::Opcode::wavefront_id:
    case isa::Opcode::wavefront_size:
    case isa::Opcode::active_mask:
    case isa::Opcode::print:
        return true;
    default:
        return action_of(*instruction) == Action::meet_lanes;
    }
}

} // namespace

Launcher::Launcher(const Subject& subject, const ExecutionOptions& options, GlobalMemory& memory)
    : subject_(subject), options_(options), memory_(memory) {}

unsigned Launcher::wavefront_width(const Request& request, const Plan& plan) const {
    if (options_.wavefront_width != 0) {
        return std::min(options_.wavefront_width, most_lanes);
    }
    // Wider wavefronts are quicker to simulate, but a race shows more plainly between narrow ones.
    const bool is_plain = request.observer == nullptr && options_.acks == Acks::automatic &&
                          options_.schedule.order == Schedule::Order::forward && !plan.has_exact_array();
    return is_plain && std::ranges::none_of(subject_.instructions, notices_width) ? most_lanes
                                                                                  : width_without_device;
}

Run Launcher::run(const Request& request) {
    Plan plan = request.plan.value_or(Plan(subject_.program));
    while (true) {
        const unsigned width = wavefront_width(request, plan);
        if (std::exchange(code_width_, width) != width) {
            code_.emplace(subject_.program, subject_.invocation,
                          std::min<std::uint64_t>(width, subject_.invocation.launch.local.count()));
        }
        memory_.roll_back();
        std::optional<LaunchShadow> shadow;
        if (request.observer == nullptr) {
            shadow.emplace(subject_, plan, options_.limits.shadow_bytes);
        }
        Attempt attempt{subject_, *code_, options_, request, width, memory_, shadow ? &*shadow : nullptr};
        Harvest harvest(subject_);
        const bool finished = dispatch(attempt, harvest);
        if (shadow && shadow->is_given_up() && !attempt.is_interrupted()) {
            plan = shadow->next_plan();
            continue;
        }
        if (!finished) {
            // How far other threads had got is a matter of luck, and results must not be.
            memory_.roll_back();
        }
        return {harvest.faults.sorted(),
                std::move(harvest.printed),
                finished,
                !finished && attempt.is_interrupted(),
                harvest.executed,
                harvest.work,
                std::move(harvest.synchronizations),
                std::move(harvest.acks_relied_on),
                std::move(plan)};
    }
}

Outcome to_outcome(const Subject& subject, const Run& run) {
    Outcome outcome{{}, run.printed, run.finished, run.interrupted, run.executed};
    for (const Fault& fault : run.faults) {
        outcome.findings.push_back(to_finding(subject, fault));
    }
    return outcome;
}

Outcome trace(const isa::Program& program, const Invocation& invocation, const ExecutionOptions& options,
              std::span<const std::uint64_t> groups, Observer& observer) {
    validate(program, invocation, options.limits);
    const Subject subject(program, invocation);
    GlobalMemory memory(program, invocation);
    const Run run = Launcher(subject, options, memory).run({.groups = groups, .observer = &observer});
    if (!options.keeps_results) {
        memory.roll_back();
    }
    return to_outcome(subject, run);
}

} // namespace stagesim::sim
