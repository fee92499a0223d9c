#include "tools/runtime/server/launcher.hpp"

#include "sim/findings/kind.hpp"
#include "sim/launch/validate.hpp"
#include "sim/session/simulate.hpp"

#include <fmt/format.h>

#include <cstring>

namespace stagesim::tools::server {
namespace {

/// Further launches of one size take the time of one of these: a time step would otherwise have each
/// profiled.
constexpr std::size_t most_profiles_of_shape = 4;
/// What a launch takes if it is not profiled. Programs divide by it, so it is not 0.
constexpr double nominal_seconds = 1e-5;

Extent extent_of(const protocol::Sizes& sizes) {
    return {sizes[0], sizes[1], sizes[2]};
}

/// The allocations that hold a launch's structs and vectors.
class ArgumentMemory {
public:
    explicit ArgumentMemory(sim::memory::DeviceMemory& memory) : memory_(memory) {}
    ~ArgumentMemory() {
        std::ranges::for_each(addresses, [&](std::uint64_t address) { memory_.free(address); });
    }
    ArgumentMemory(const ArgumentMemory&) = delete;
    ArgumentMemory& operator=(const ArgumentMemory&) = delete;

    std::uint64_t hold(const isa::Parameter& parameter, const std::string& bytes) {
        addresses.push_back(memory_.allocate(bytes.size(), {.name = parameter.name,
                                                            .space = isa::Space::constant,
                                                            .element = parameter.element,
                                                            .shape = {0}}));
        std::ranges::copy(std::as_bytes(std::span(bytes)), memory_.bytes_from(addresses.back()).begin());
        return addresses.back();
    }

    std::vector<std::uint64_t> addresses;

private:
    sim::memory::DeviceMemory& memory_;
};

sim::launch::Binding bind(const isa::Parameter& parameter, const std::string& bytes, ArgumentMemory& memory) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
    switch (parameter.kind) {
    case isa::Parameter::Kind::scalar:
        return {.bits = bits};
    case isa::Parameter::Kind::local_buffer:
        return {.local_bytes = bits};
    case isa::Parameter::Kind::aggregate:
        return {.address = memory.hold(parameter, bytes)};
    case isa::Parameter::Kind::buffer:
        break;
    }
    sim::launch::Binding binding{.address = bits};
    if (bytes.size() == sizeof bits + sizeof binding.image) {
        std::memcpy(static_cast<void*>(&binding.image), &bytes[sizeof bits], sizeof binding.image);
    }
    return binding;
}

std::string refusal_of(const isa::Program& program, const sim::launch::Invocation& invocation,
                       const Process& process) {
    try {
        sim::launch::validate(program, invocation, process.options.limits);
    } catch (const Error& refusal) {
        return refusal.what();
    }
    return why_unsupported(process.device, program, invocation).value_or("");
}

/// An access just past an allocation lands in other memory on a card, and does not stop the kernel.
protocol::KernelFault fault_of(const Report& report) {
    using sim::findings::Kind;
    for (const Finding& finding : report.findings) {
        const Kind kind = sim::findings::kind_of(finding);
        if (kind == Kind::invalid_pointer || (kind == Kind::out_of_bounds && !finding.witness.element)) {
            return protocol::KernelFault::illegal_address;
        }
        if (kind == Kind::misaligned_access || kind == Kind::assertion_failure) {
            return kind == Kind::misaligned_access ? protocol::KernelFault::misaligned_address
                                                   : protocol::KernelFault::assertion;
        }
    }
    return report.finished ? protocol::KernelFault::none : protocol::KernelFault::endless;
}

std::string values_among(const std::vector<std::string>& arguments, const isa::Program& program) {
    std::string values;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        values += program.parameters[index].kind == isa::Parameter::Kind::buffer ? "" : arguments[index];
    }
    return values;
}

} // namespace

Launcher::Launcher(Process& process, Commands& commands)
    : process_(process), commands_(commands), options_(process.options) {
    // Allocations keeps that limit, without counting the records of unwritten bytes.
    options_.limits.buffer_bytes = isa::largest_array;
}

Report Launcher::check_and_time(const protocol::LaunchKernel& request, sim::session::PreparedKernel& kernel,
                                sim::launch::Invocation invocation, sim::memory::TouchLog& touches) {
    const isa::Program& program = kernel.kernel.program();
    const bool is_first_of_shape = !times_.contains(
        {request.kernel, request.global, request.local, request.cluster, request.dynamic_local_bytes});
    Times& times =
        times_[{request.kernel, request.global, request.local, request.cluster, request.dynamic_local_bytes}];
    const std::string values = values_among(request.arguments, program);
    const bool is_profiled =
        process_.profiles && !times.contains(values) && times.size() < most_profiles_of_shape;

    options_.advises = false;
    options_.inspects = process_.options.inspects && is_first_of_shape;
    options_.budgets = process_.options.budgets;
    Report timed;
    if (is_profiled) {
        timed = sim::session::simulate(Task::profile, kernel, {program, invocation, process_.context});
    }
    options_.advises = process_.options.advises && launches_of_kernel_[request.kernel] == 1;
    options_.inspects = options_.inspects && !timed.profile;
    options_.budgets = {};
    invocation.touches = &touches;
    Report report =
        sim::session::simulate(Task::check, kernel, {program, std::move(invocation), process_.context});

    if (timed.profile) {
        times[values] = {.cycles = timed.profile->cycles,
                         .seconds = timed.profile->seconds,
                         .range = timed.profile->range};
        report.profile = std::move(timed.profile);
        report.inspection = timed.inspection;
        std::ranges::copy_if(timed.findings, std::back_inserter(report.findings), [](const Finding& finding) {
            return sim::findings::kind_of(finding) == sim::findings::Kind::over_budget;
        });
    } else if (times.contains(values)) {
        report.profile = times.at(values);
    } else if (!times.empty()) {
        report.profile = times.begin()->second;
        process_.verdict.add_note(fmt::format("{} was launched with many different values. {} of those were "
                                              "profiled, and one's time stands for the rest.",
                                              program.name, times.size()));
    }
    return report;
}

void Launcher::add_host_sides(const Report& report, const protocol::LaunchKernel& request) {
    for (const Finding& finding : report.findings) {
        if (!process_.verdict.is_new(finding)) {
            continue;
        }
        Verdict::HostSide side{
            fmt::format(", in launch {} of {}", launches_of_kernel_[request.kernel], report.kernel)};
        if (finding.severity == Severity::error) {
            process_.sites.add_location(request.command.site, "launch", side.locations);
            commands_.allocations.add_locations(finding.witness.address, side.locations);
        }
        process_.verdict.add_host_side(finding, std::move(side));
    }
}

protocol::Launched Launcher::perform(const protocol::LaunchKernel& request) {
    sim::session::PreparedKernel& kernel = modules.prepared(request.kernel);
    const isa::Program& program = kernel.kernel.program();
    sim::launch::Invocation invocation{.launch = {extent_of(request.global), extent_of(request.local),
                                                  request.dynamic_local_bytes, request.dimensions},
                                       .memory = &process_.context->memory,
                                       .variables =
                                           process_.context->bind_variables(program, options_.limits),
                                       .has_host = true};
    invocation.launch.offset = extent_of(request.offset);
    invocation.launch.cluster = extent_of(request.cluster);
    ArgumentMemory argument_memory(process_.context->memory);
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        invocation.arguments.push_back(
            bind(program.parameters[index], request.arguments.at(index), argument_memory));
    }
    if (std::string refusal = refusal_of(program, invocation, process_); !refusal.empty()) {
        return {.refusal = std::move(refusal)};
    }

    ++launches_of_kernel_[request.kernel];
    sim::memory::TouchLog touches;
    Report report = check_and_time(request, kernel, std::move(invocation), touches);
    protocol::Launched launched{.fault = fault_of(report), .printed = std::exchange(report.printed, {})};
    add_host_sides(report, request);
    process_.verdict.add_launch(report);
    std::erase_if(touches.parts, [&](const auto& entry) {
        return std::ranges::count(argument_memory.addresses, entry.first.address) != 0;
    });
    launched.done =
        commands_.complete(request.command, {.kernel = &program}, touches, Timeline::Engine::kernels,
                           report.profile ? report.profile->seconds : nominal_seconds);
    return launched;
}

} // namespace stagesim::tools::server
