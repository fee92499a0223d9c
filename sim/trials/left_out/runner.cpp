#include "sim/trials/left_out/runner.hpp"

#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace stagesim::sim::left_out {
namespace {

/// A kernel that follows made-up links, or never ends, outgrows any buffer. It gets this many larger ones.
constexpr unsigned most_doubtful_rounds = 2;
constexpr std::uint64_t most_bytes_for_made_up_indices = 64 << 20;

std::uint64_t& local_size(launch::Invocation& invocation, const isa::Program& program,
                          const inputs::LeftOut& array) {
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        if (parameter.kind == isa::Parameter::Kind::local_buffer &&
            parameter.array == isa::array_of(array.address)) {
            return invocation.arguments[index].local_bytes;
        }
    }
    return invocation.launch.dynamic_local_bytes;
}

std::uint64_t elements_to_hold(std::uint64_t bytes, const inputs::LeftOut& buffer) {
    return (bytes + buffer.element.bytes - 1) / buffer.element.bytes;
}

/// The made-up size would only mislead, where no size at all would do.
void reword_stray_access(Finding& finding, const inputs::LeftOut& buffer) {
    finding.message = fmt::format("{}, which lies outside {} whatever its size",
                                  finding.message.substr(0, finding.message.find(", but ")), buffer.name);
    if (!buffer.is_local && finding.witness.element->byte_offset < 0) {
        finding.explanation +=
            fmt::format(" If the host passes a pointer K elements into a buffer, add {} {}=zeros:N@K.",
                        isa::name_of(isa::Setting::argument), buffer.name);
    }
}

} // namespace

Runner::Runner(const decoding::Executable& executable, const inputs::Inputs& inputs)
    : buffers_(inputs.left_out()), launch_(executable, inputs.invocation()), influence_(launch_, buffers_),
      invocation_(inputs.invocation()), inputs_(*invocation_.memory) {}

void Runner::restore_inputs(inputs::Contents contents) {
    inputs_.restore();
    if (std::exchange(contents_, contents) != contents) {
        for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
            if ((influence_.steering & only(buffer)) != 0) {
                remake(buffer, size_of(buffer));
            }
        }
    }
}

Run Runner::run(inputs::Contents contents, trials::CheckOptions options) {
    options.execution.measures_reach = true;
    restore_inputs(contents);
    for (unsigned round = 0;; ++round) {
        Run run{contents, trials::check_launch(launch_.executable, invocation_, options)};
        const bool is_early = round < most_doubtful_rounds;
        const bool may_grow = !run.outcome.interrupted && (run.outcome.finished || is_early);
        if (!may_grow || !enlarge(run, is_early && run.outcome.finished, options.execution.limits)) {
            for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
                run.sizes.push_back(size_of(buffer));
            }
            drop_false_overruns(run);
            return run;
        }
    }
}

void Runner::repeat(const Run& run, const trials::CheckOptions& options) {
    restore_inputs(run.contents);
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
        if (size_of(buffer) != run.sizes[buffer]) {
            remake(buffer, run.sizes[buffer]);
        }
    }
    if (run.outcome.finished) {
        trials::check_launch(launch_.executable, invocation_,
                             {.execution = options.execution, .advises = false});
    }
}

std::vector<checks::Reach> Runner::reach_into(std::size_t buffer, const Run& run) const {
    const isa::ArrayId array = launch_.space.position_of(buffers_[buffer].address);
    std::vector<checks::Reach> reaches;
    std::ranges::copy_if(run.outcome.reach, std::back_inserter(reaches),
                         [&](const checks::Reach& reach) { return reach.array == array; });
    return reaches;
}

launch::Invocation Runner::fitted_to(const Run& run) const {
    launch::Invocation fitted = invocation_;
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
        const inputs::LeftOut& array = buffers_[buffer];
        if (!array.is_local) {
            continue;
        }
        std::uint64_t end = 0;
        for (const checks::Reach& reach : reach_into(buffer, run)) {
            end = std::max(end, reach.end);
        }
        local_size(fitted, launch_.program, array) =
            std::min(run.sizes[buffer], elements_to_hold(end, array) * array.element.bytes);
    }
    return fitted;
}

std::uint64_t Runner::size_of(std::size_t buffer) const {
    const std::uint64_t address = buffers_[buffer].address;
    return buffers_[buffer].is_local ? array_bytes(launch_.program, invocation_, isa::array_of(address))
                                     : invocation_.memory->bytes_from(address).size();
}

void Runner::remake(std::size_t buffer, std::uint64_t bytes) {
    if (buffers_[buffer].is_local) {
        local_size(invocation_, launch_.program, buffers_[buffer]) = bytes;
        return;
    }
    inputs::Role role = (influence_.indices & only(buffer)) != 0 ? inputs::Role::index : inputs::Role::any;
    role = (influence_.loop_counts & only(buffer)) != 0 ? inputs::Role::loop_count : role;
    const bool steers = (influence_.steering & only(buffer)) != 0;
    make_up(*invocation_.memory, buffers_[buffer], bytes, steers ? contents_ : inputs::Contents::counting,
            role, influence_.tested_values[buffer]);
}

std::uint64_t Runner::wanted_bytes(std::size_t buffer, const Run& run, bool follows_contents) const {
    std::uint64_t wanted = 0;
    for (const checks::Reach& reach : reach_into(buffer, run)) {
        const Sources& sources = influence_.of_instruction[reach.instruction];
        // A local array that made-up indices had enlarged would not fit the device.
        const bool is_modest =
            buffers_[buffer].is_local ? sources.data == 0 : reach.end <= most_bytes_for_made_up_indices;
        if (sources.any() == 0 || (follows_contents && is_modest)) {
            wanted = std::max(wanted, reach.end);
        }
    }
    return wanted;
}

/// Returns whether any buffer has grown, in which case the memory holds the inputs again.
bool Runner::enlarge(const Run& run, bool follows_contents, const Limits& limits) {
    bool has_grown = false;
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
        const inputs::LeftOut& left_out = buffers_[buffer];
        const std::uint64_t wanted = elements_to_hold(wanted_bytes(buffer, run, follows_contents), left_out);
        if (left_out.has_size || wanted * left_out.element.bytes <= size_of(buffer)) {
            continue;
        }
        const std::uint64_t others =
            invocation_.memory->allocated_bytes() - (left_out.is_local ? 0 : size_of(buffer));
        const std::uint64_t room =
            (limits.buffer_bytes - std::min(others, limits.buffer_bytes)) / left_out.element.bytes;
        if (wanted > room) {
            throw Error(fmt::format("{} needs {} elements of {}, with which the buffers pass the limit of {} "
                                    "bytes: raise it with "
                                    "{}, or give the real size with {}",
                                    launch_.program.name, wanted, left_out.name, limits.buffer_bytes,
                                    isa::name_of(isa::Setting::buffer_limit),
                                    isa::name_of(isa::Setting::argument)));
        }
        inputs_.restore();
        // A dropped access may have hidden further ones, so the size at least doubles. Only dynamic shared
        // memory has no room for that, since a launch with too much of it is refused.
        const bool is_dynamic =
            left_out.is_local && launch_.program.arrays[isa::array_of(left_out.address)].storage ==
                                     isa::Array::Storage::dynamic_local;
        remake(buffer,
               (is_dynamic ? wanted : std::min(std::bit_ceil(wanted), room)) * left_out.element.bytes);
        has_grown = true;
    }
    return has_grown;
}

void Runner::drop_false_overruns(Run& run) const {
    for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
        const launch::BoundArray* const array = launch_.space.find(buffers_[buffer].address);
        if (array == nullptr || buffers_[buffer].has_size) {
            continue;
        }
        const auto size = static_cast<std::int64_t>(size_of(buffer));
        std::int64_t end = 0;
        for (const checks::Reach& reach : reach_into(buffer, run)) {
            end = std::max(end, static_cast<std::int64_t>(reach.end));
        }
        run.outgrown |= end > size ? only(buffer) : 0;
        std::vector<Finding> kept;
        for (Finding& finding : run.outcome.findings) {
            const std::optional<ArrayElement>& element = finding.witness.element;
            const bool is_overrun = findings::kind_of(finding) == findings::Kind::out_of_bounds && element &&
                                    element->array == array->declaration->name;
            const std::int64_t offset =
                is_overrun ? element->byte_offset + (buffers_[buffer].is_local ? 0 : array->start) : 0;
            if (is_overrun && (offset < 0 || offset >= std::max(size, end))) {
                reword_stray_access(finding, buffers_[buffer]);
            } else if (is_overrun && end > size) {
                continue;
            }
            kept.push_back(std::move(finding));
        }
        run.outcome.findings = std::move(kept);
    }
}

} // namespace stagesim::sim::left_out
