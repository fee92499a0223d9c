#include "sim/session/merge_reports.hpp"
#include "sim/session/policy.hpp"
#include "sim/session/simulate.hpp"

#include <fmt/format.h>

#include <list>

namespace stagesim {
namespace {

std::atomic<std::uint64_t> sessions_started = 0;

} // namespace

struct Session::State {
    const Options options;
    const std::uint64_t number = ++sessions_started;
    const std::shared_ptr<sim::launch::Context> context = std::make_shared<sim::launch::Context>();
    std::list<sim::session::PreparedKernel> kernels;
    std::uint64_t buffers_allocated = 0;
    sim::session::MergedReport merged;
    /// Set when the first CUDA kernel meets a named device.
    std::optional<unsigned> cuda_target;
    /// Nothing is then kept for a later launch.
    bool is_for_one_launch = false;

    Kernel compiled_for_device(const Kernel& kernel) {
        if (kernel.program().compute_capability != 0 && !cuda_target) {
            cuda_target = sim::session::cuda_target(options);
        }
        return cuda_target ? kernel.compiled_for(*cuda_target) : kernel;
    }

    /// A DSL definition is recorded anew each time that it is passed, so equal programs count as one kernel.
    sim::session::PreparedKernel& prepare(const Kernel& kernel) {
        const auto known = std::ranges::find_if(kernels, [&](const sim::session::PreparedKernel& prepared) {
            const isa::Program& program = prepared.kernel.program();
            return &program == &kernel.program() || program == kernel.program();
        });
        if (known != kernels.end()) {
            return *known;
        }
        sim::session::PreparedKernel& prepared = kernels.emplace_back(kernel, options);
        if (!is_for_one_launch) {
            prepared.history.emplace();
        }
        return prepared;
    }

    sim::memory::Allocation& allocation_of(const detail::DevicePointer& pointer) const {
        if (pointer.session != number) {
            throw Error("the buffer belongs to another session: read it there, and allocate a copy here");
        }
        sim::memory::Allocation* const allocation = context->memory.find(pointer.address);
        if (allocation == nullptr) {
            throw Error("the buffer has been freed: allocate another");
        }
        return *allocation;
    }

    /// If the pointer leads into a variable, no later launch asks for its value.
    void note_set(const detail::DevicePointer& pointer) const {
        if (const std::uint64_t start = allocation_of(pointer).address(); context->is_variable(start)) {
            context->set_variables.insert(start);
        }
    }

    std::span<std::byte> bytes_at(const detail::DevicePointer& pointer, std::size_t size) const {
        const std::string& name = allocation_of(pointer).label.name;
        const std::span<std::byte> bytes = context->memory.bytes_from(pointer.address);
        if (size > bytes.size()) {
            throw Error(
                fmt::format("{} has room for {} bytes there, not for {}: allocate more, or pass fewer", name,
                            bytes.size(), size));
        }
        return bytes.first(size);
    }
};

Session::Session(Options options) : state_(new State{std::move(options)}) {}
Session::~Session() = default;
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;

detail::DevicePointer Session::allocate_bytes(std::size_t count, std::size_t element_bytes,
                                              std::string name) {
    ++state_->buffers_allocated;
    isa::Array label{.name =
                         name.empty() ? fmt::format("buffer{}", state_->buffers_allocated) : std::move(name),
                     .element = {.bytes = static_cast<std::uint32_t>(element_bytes)},
                     .shape = {0}};
    std::uint64_t bytes = 0;
    if (__builtin_mul_overflow(count, element_bytes, &bytes)) {
        throw Error(
            fmt::format("{} elements are more than memory can hold: make {} smaller", count, label.name));
    }
    return {state_->number, state_->context->allocate(bytes, std::move(label), state_->options.limits)};
}

std::pair<detail::DevicePointer, std::size_t>
Session::find_variable(const Kernel& kernel, std::string_view name, std::size_t element_bytes) {
    const Kernel compiled = state_->compiled_for_device(kernel);
    const isa::Program& program = compiled.program();
    const std::optional<isa::ArrayId> found = sim::inputs::find_variable(program, name);
    const auto addresses = state_->context->bind_variables(program, state_->options.limits);
    if (!found) {
        std::string names;
        for (const auto& [id, address] : addresses) {
            names += " " + program.arrays[id].name;
        }
        throw Error(fmt::format("{} uses no variable named '{}' in global or constant memory. It uses:{}",
                                kernel.name(), name, names.empty() ? " none" : names));
    }
    const std::uint64_t bytes = program.arrays[*found].bytes;
    if (bytes % element_bytes != 0) {
        throw Error(
            fmt::format("{} has {} bytes, which is no whole number of elements of {}: ask for its own type",
                        name, bytes, element_bytes));
    }
    return {{state_->number, addresses.at(*found)}, bytes / element_bytes};
}

void Session::write_bytes(const detail::DevicePointer& pointer, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, state_->bytes_at(pointer, bytes.size()).begin());
    state_->note_set(pointer);
}

void Session::read_bytes(const detail::DevicePointer& pointer, std::span<std::byte> bytes) const {
    std::ranges::copy(state_->bytes_at(pointer, bytes.size()), bytes.begin());
}

void Session::free_bytes(const detail::DevicePointer& pointer) {
    const sim::memory::Allocation& allocation = state_->allocation_of(pointer);
    if (pointer.address != allocation.address() || state_->context->is_variable(pointer.address)) {
        throw Error(fmt::format("this is a variable, or only a part of {}: free what allocate() gave",
                                allocation.label.name));
    }
    state_->context->memory.free(pointer.address);
}

Report Session::launch(const Kernel& kernel, const Launch& launch, const Arguments& arguments, Task task) {
    for (const auto& [name, argument] : arguments) {
        if (const auto* pointer = std::get_if<detail::DevicePointer>(&argument.value())) {
            try {
                state_->note_set(*pointer);
            } catch (const Error& error) {
                throw Error(fmt::format("argument {}: {}", name, error.what()));
            }
        }
    }
    const Kernel compiled = state_->compiled_for_device(kernel);
    sim::inputs::Inputs inputs(compiled.program(), launch, arguments, state_->options.limits, nullptr,
                               state_->context);
    Report report = sim::session::simulate(task, state_->prepare(compiled), inputs);
    if (task != Task::profile && report.finished) {
        inputs.keep_variables();
    }
    state_->merged.add(report);
    sim::session::note_unused_suppressions(report, state_->options);
    return report;
}

Report Session::launch_as_declared(const Kernel& kernel, const Arguments& arguments, Task task) {
    const std::optional<Launch>& declared =
        state_->options.launch ? state_->options.launch : kernel.program().default_launch;
    if (!declared) {
        throw Error(fmt::format("{} declares no launch: set Options::launch", kernel.name()));
    }
    return launch(kernel, *declared, arguments, task);
}

Report Session::report() const {
    Report report = state_->merged.report();
    sim::session::note_unused_suppressions(report, state_->options);
    return report;
}

Report detail::launch_once(const Kernel& kernel, const Arguments& arguments, const Options& options,
                           Task task) {
    Session session(options);
    session.state_->is_for_one_launch = true;
    return session.launch_as_declared(kernel, arguments, task);
}

Report check(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return detail::launch_once(kernel, arguments, options, Task::check);
}

Report profile(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return detail::launch_once(kernel, arguments, options, Task::profile);
}

Report run(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return detail::launch_once(kernel, arguments, options, Task::run);
}

} // namespace stagesim
