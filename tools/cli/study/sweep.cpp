#include "tools/cli/study/sweep.hpp"

#include "isa/serialization/serialization.hpp"
#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/text.hpp"
#include "tools/cli/request/digest.hpp"
#include "tools/cli/request/input_paths.hpp"
#include "tools/cli/request/values.hpp"

#include <stagesim/stagesim.hpp>

#include <fmt/ranges.h>

#include <set>

namespace stagesim::tools::study {
namespace {

constexpr std::uint64_t most_sweep_points = 100'000;

void substitute(std::string& text, const std::string& name, const std::string& value) {
    const std::string placeholder = "{" + name + "}";
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += value.size()) {
        text.replace(at, placeholder.size(), value);
    }
}

/// Lets a launch follow a macro, as in --local {TILE},{TILE}.
void substitute_everywhere(request::Request& request, const std::string& name, const std::string& value) {
    for (std::string* text :
         {&request.kernel, &request.sizes.global, &request.sizes.local, &request.sizes.offset,
          &request.sizes.grid, &request.sizes.block, &request.sizes.shared}) {
        substitute(*text, name, value);
    }
    for (std::string& argument : request.arguments) {
        substitute(argument, name, value);
    }
}

void apply_value(request::Request& request, const Axis& axis, const std::string& value) {
    const std::string assignment = axis.name + "=" + value;
    switch (axis.kind) {
    case Axis::Kind::define:
        request.defines.push_back(assignment);
        break;
    case Axis::Kind::group_size:
        // --grid with --block sets the amount of work, which launch_at then keeps for every size.
        if (request.sizes.local.empty() && request.sizes.block.empty()) {
            request.sizes.local = value;
        }
        break;
    case Axis::Kind::device:
        request.options.device = value;
        break;
    case Axis::Kind::device_field:
        request.options.device_changes.push_back(assignment);
        break;
    case Axis::Kind::kernel:
        request.kernel = value;
        break;
    case Axis::Kind::argument:
        request.arguments.push_back(assignment);
        break;
    }
}

/// All of a request that can change a result.
std::string describe_request(const request::Request& request) {
    const Options& options = request.options;
    const Limits& limits = options.limits;
    std::string text = fmt::format(
        "{}",
        std::make_tuple(request.kernel, request.defines, request.standard, request.sizes.global,
                        request.sizes.local, request.sizes.grid, request.sizes.block, request.sizes.shared,
                        request.arguments, options.device, options.device_changes,
                        static_cast<int>(options.schedule.order), options.schedule.seed,
                        static_cast<int>(options.acks), options.times_all_groups, options.warnings_are_errors,
                        options.budgets.cycles.value_or(-1), options.budgets.conflicts.value_or(-1),
                        limits.instructions_per_wavefront, limits.program_instructions, limits.buffer_bytes,
                        limits.shadow_bytes, limits.work_items, limits.nesting));
    text += request.sizes.offset;
    for (const Suppression& suppression : options.suppressions) {
        text += fmt::format("{}", std::tie(suppression.kind, suppression.file, suppression.line));
    }
    for (const auto& [reason, share] : options.budgets.stall_shares) {
        text += fmt::format("{}{}", name_of(reason), share);
    }
    return options.accepts_equal_stores ? text + "equal stores" : text;
}

/// The words of a request that may name a file that it reads.
std::vector<std::string> possible_paths(const request::Request& request, const std::vector<Axis>& axes) {
    std::vector<std::string> paths{request.file, request.options.device};
    for (const std::string& argument : request.arguments) {
        paths.push_back(request::parse_assignment(argument).value);
    }
    for (const Axis& axis : axes) {
        paths.insert(paths.end(), axis.values.begin(), axis.values.end());
    }
    return paths;
}

/// Of a compiler's many lines, the first error.
std::string one_line_reason(std::string_view message) {
    const std::vector<std::string_view> lines = sim::inputs::split(message, '\n');
    const auto error = std::ranges::find_if(
        lines, [](std::string_view line) { return line.find("error: ") != std::string_view::npos; });
    return std::string(error == lines.end() ? lines.front() : *error);
}

/// Two kernels may need different launches for one problem, so a kernel's name alone sets none.
bool may_set_problem(const request::Request& request, const Axis& axis) {
    const auto follows_axis = [&](const std::string& argument) {
        return argument.find("{" + axis.name + "}") != std::string::npos;
    };
    return axis.kind == Axis::Kind::argument || axis.kind == Axis::Kind::define ||
           std::ranges::any_of(request.arguments, follows_axis);
}

} // namespace

std::uint64_t SweepResults::points() const {
    std::uint64_t count = 1;
    for (const Axis& axis : axes) {
        count *= axis.values.size();
        if (count > most_sweep_points) {
            throw Error(fmt::format("a sweep may have {} points: vary fewer values", most_sweep_points));
        }
    }
    return count;
}

std::vector<std::string> SweepResults::values_at(std::uint64_t point) const {
    std::vector<std::string> values(axes.size());
    for (std::size_t axis = axes.size(); axis-- > 0; point /= axes[axis].values.size()) {
        values[axis] = axes[axis].values[point % axes[axis].values.size()];
    }
    return values;
}

std::string SweepResults::label(std::uint64_t point) const {
    std::vector<std::string> parts = values_at(point);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        parts[axis].insert(0, axes[axis].name + "=");
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

SweepRunner::SweepRunner(request::Request request, std::vector<Axis> axes)
    : request_(std::move(request)),
      plan_{.title = std::filesystem::path(request_.file).filename().string(), .axes = std::move(axes)} {
    std::set<std::string_view> names;
    for (Axis& axis : plan_.axes) {
        axis.may_set_problem = may_set_problem(request_, axis);
        if (!names.insert(axis.name).second) {
            throw Error(fmt::format("{} is varied twice: put all its values in one list", axis.name));
        }
    }
    if (plan_.points() == 1) {
        throw Error(
            "there is nothing to sweep: give several values to a flag such as --vary-define TILE=8,16");
    }
    sim::inputs::open_file(request_.file);
    plan_.fingerprint = fingerprint();
    // The first point's files should be known before any output is opened.
    inputs_of(0);
}

std::optional<Measurement> SweepRunner::run(std::uint64_t point) {
    try {
        const request::Request request = request_at(point);
        const request::LoadedKernel& loaded = load(request);
        return measure(request, loaded, launch_at(point, request, loaded), plan_.label(point));
    } catch (const Error& error) {
        return Measurement{.reason = one_line_reason(error.what())};
    }
}

PointInputs SweepRunner::inputs_of(std::uint64_t point) {
    try {
        const request::Request request = request_at(point);
        const request::LoadedKernel& loaded = load(request);
        PointInputs inputs{request::digest(isa::serialization::serialize({&loaded.kernel.program(), 1}))};
        for (const std::filesystem::path& path : input_paths(request, loaded)) {
            inputs.files[path] = file_digest(path);
        }
        return inputs;
    } catch (const Error& error) {
        return {request::digest(error.what())};
    }
}

std::size_t SweepRunner::drop_stale_points(SweepResults& results) {
    return std::erase_if(results.measurements, [&](const auto& entry) {
        const PointInputs now = inputs_of(entry.first);
        if (const auto then = results.inputs.find(entry.first); then != results.inputs.end()) {
            return then->second != now;
        }
        // A point that does not say what it read is as fresh as the fingerprint can show it to be.
        const auto is_fingerprinted = [&](const auto& file) {
            return fingerprinted_.contains(file.first);
        };
        return entry.second.output.empty() || !std::ranges::all_of(now.files, is_fingerprinted);
    });
}

std::vector<std::filesystem::path> SweepRunner::known_files() const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(digests_.size());
    for (const auto& [path, file] : digests_) {
        paths.push_back(path);
    }
    return paths;
}

request::Request SweepRunner::request_at(std::uint64_t point) const {
    request::Request request = request_;
    const std::vector<std::string> values = plan_.values_at(point);
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
        apply_value(request, plan_.axes[axis], values[axis]);
    }
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
        substitute_everywhere(request, plan_.axes[axis].name, values[axis]);
    }
    return request;
}

Launch SweepRunner::launch_at(std::uint64_t point, const request::Request& request,
                              const request::LoadedKernel& loaded) const {
    Launch launch = choose_launch(request, loaded);
    if (const auto axis = std::ranges::find(plan_.axes, Axis::Kind::group_size, &Axis::kind);
        axis != plan_.axes.end()) {
        launch.local = sim::inputs::parse_extent(plan_.values_at(point)[axis - plan_.axes.begin()]);
    }
    return launch;
}

const request::LoadedKernel& SweepRunner::load(const request::Request& request) {
    const Build key(request.kernel, request.defines, cuda_target(request));
    const auto known = kernels_.find(key);
    return known != kernels_.end() ? known->second
                                   : kernels_.emplace(key, load_kernel(request)).first->second;
}

std::string SweepRunner::fingerprint() {
    std::string text = std::string(version()) + describe_request(request_);
    for (const Axis& axis : plan_.axes) {
        text += fmt::format("{}", std::make_tuple(static_cast<int>(axis.kind), axis.name, axis.values));
    }
    for (const std::string& path : possible_paths(request_, plan_.axes)) {
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
            text += file_digest(path);
            fingerprinted_.insert(path);
        }
    }
    // Only compiling tells which headers count.
    try {
        const Kernel& kernel = load(request_at(0)).kernel;
        text += kernel.listing();
        for (const isa::SourceFile& file : kernel.program().files) {
            text += file.text;
            fingerprinted_.insert(file.path);
        }
    } catch (const Error&) {
        text += "does not compile";
    }
    return request::digest(text);
}

std::string SweepRunner::file_digest(const std::filesystem::path& path) {
    std::error_code absent;
    const std::filesystem::file_time_type changed = last_write_time(path, absent);
    auto& [digested, text] = digests_[path];
    if (text.empty() || digested != changed) {
        digested = changed;
        text = is_regular_file(path, absent) ? request::digest(sim::inputs::read_text(path)) : "absent";
    }
    return text;
}

} // namespace stagesim::tools::study
