#pragma once

#include "tools/cli/study/measurement.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <tuple>

namespace stagesim::tools::study {

struct Axis {
    enum class Kind { define, group_size, device, device_field, kernel, argument };

    /// The macro's, field's or parameter's name, or "local", "device" or "kernel".
    std::string name;
    std::vector<std::string> values;
    Kind kind = Kind::define;
    /// Whether its values may stand for different problems, and so rightly give different outputs.
    bool may_set_problem = false;
};

/// What a point was run from, beyond the flags.
struct PointInputs {
    /// A digest of the compiled kernel, or of the reason why there is none.
    std::string kernel;
    /// A digest of each file that the point read, by path.
    std::map<std::string, std::string> files;

    bool operator==(const PointInputs&) const = default;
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
    /// For the same points. A results file may lack them.
    std::map<std::uint64_t, PointInputs> inputs;

    /// Throws an Error if there are more than a sweep may have.
    std::uint64_t points() const;
    /// One for each axis.
    std::vector<std::string> values_at(std::uint64_t point) const;
    /// "TILE=16 device=h100"
    std::string label(std::uint64_t point) const;
};

/// Runs the points of a sweep, compiling each form of the kernel once.
class SweepRunner {
public:
    SweepRunner(request::Request request, std::vector<Axis> axes);

    /// With no measurements yet.
    const SweepResults& plan() const { return plan_; }
    /// A point that cannot be run gives a measurement that says why. Returns nothing after Ctrl-C.
    std::optional<Measurement> run(std::uint64_t point);
    /// What the point would be run from now. It compiles the point's kernel.
    PointInputs inputs_of(std::uint64_t point);
    /// Removes the points whose inputs have changed since they were run, and returns their number.
    std::size_t drop_stale_points(SweepResults& results);
    /// The files that the flags name, and those that the points have read so far.
    std::vector<std::filesystem::path> known_files() const;

private:
    /// A kernel's name, the macros, and the compute capability.
    using Build = std::tuple<std::string, std::vector<std::string>, unsigned>;

    request::Request request_at(std::uint64_t point) const;
    Launch launch_at(std::uint64_t point, const request::Request& request,
                     const request::LoadedKernel& loaded) const;
    const request::LoadedKernel& load(const request::Request& request);
    std::string fingerprint();
    std::string file_digest(const std::filesystem::path& path);

    request::Request request_;
    SweepResults plan_;
    std::map<Build, request::LoadedKernel> kernels_;
    /// The files whose contents are part of the fingerprint.
    std::set<std::string> fingerprinted_;
    /// Each file's digest, and the time of its last change when that was taken.
    std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::string>> digests_;
};

} // namespace stagesim::tools::study
