#pragma once

#include "tools/cli/study/measurement.hpp"

#include <map>

namespace stagesim::tools::study {

struct Axis {
    enum class Kind { define, group_size, device, device_field, kernel, argument };

    /// The macro's, field's or parameter's name, or "local", "device" or "kernel".
    std::string name;
    std::vector<std::string> values;
    Kind kind = Kind::define;
};

/// Every combination of the axes' values is a point. They are numbered with the last axis changing fastest.
struct SweepResults {
    /// The file that was swept.
    std::string title;
    /// Tells one sweep from another: a digest of the flags and of the files that they name.
    std::string fingerprint;
    std::vector<Axis> axes;
    /// By point; those that are done.
    std::map<std::uint64_t, Measurement> measurements;

    /// Throws an Error if there are more than a sweep may have.
    std::uint64_t points() const;
    /// One for each axis.
    std::vector<std::string> values_at(std::uint64_t point) const;
    /// "TILE=16 device=h100"
    std::string label(std::uint64_t point) const;
    /// The first of the fastest clean points.
    std::optional<std::uint64_t> best() const;
};

/// Runs the points of a sweep, compiling each form of the kernel once.
class SweepRunner {
public:
    SweepRunner(request::Request request, std::vector<Axis> axes);

    /// With no measurements yet.
    const SweepResults& plan() const { return plan_; }
    /// A point that cannot be run gives a measurement that says why. Returns nothing after Ctrl-C.
    std::optional<Measurement> run(std::uint64_t point);

private:
    request::Request request_at(std::uint64_t point) const;
    Launch launch_at(std::uint64_t point, const request::Request& request,
                     const request::LoadedKernel& loaded) const;
    const request::LoadedKernel& load(const request::Request& request);
    std::string fingerprint();

    request::Request request_;
    SweepResults plan_;
    std::map<std::pair<std::string, std::vector<std::string>>, request::LoadedKernel> kernels_;
};

} // namespace stagesim::tools::study
