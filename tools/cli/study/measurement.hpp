#pragma once

#include "tools/cli/request/request.hpp"
#include "tools/cli/study/output_sketch.hpp"

namespace stagesim::tools::study {

/// What `compare` and `sweep` keep of one run.
struct Measurement {
    enum class Status { clean, has_errors, cannot_run };

    Status status = Status::cannot_run;
    /// The first error, or why the kernel could not be run.
    std::string reason;
    std::uint64_t errors = 0;
    std::uint64_t warnings = 0;
    /// A digest of the buffers that the kernel changed, in order. Empty if it did not finish.
    std::string output;
    /// Of the same buffers. A results file may lack it.
    std::optional<OutputSketch> sketch;
    /// A digest of the global size and of the buffers that were given. A results file may lack it.
    std::string problem;

    /// The rest is set if this is.
    bool is_timed = false;
    std::uint64_t cycles = 0;
    double seconds = 0;
    /// A results file may lack it, and keeps no `basis`.
    std::optional<TimeRange> range;
    std::string main_cause;
    double occupancy = 0;
    std::uint64_t instructions = 0;
    std::uint64_t acks = 0;
    /// Why there are acks. A results file does not keep it.
    std::string ack_explanation;
    std::uint64_t local_passes = 0;
    std::uint64_t global_transactions = 0;
    Stalls stalls;
    bool is_sampled = false;
};

/// Whether the model cannot tell which of two timed runs is faster.
bool are_tied(const Measurement& one, const Measurement& other);

/// "12.1 us to 15.0 us"; empty if the range is unknown.
std::string range_text(const Measurement& measurement);

/// Checks and profiles. Returns nothing after Ctrl-C, and throws an Error for bad inputs.
std::optional<Measurement> measure(const request::Request& request, const request::LoadedKernel& loaded,
                                   const Launch& launch, const std::string& label);

} // namespace stagesim::tools::study
