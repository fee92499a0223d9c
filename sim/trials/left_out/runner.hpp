#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/trials/check.hpp"
#include "sim/trials/left_out/influence.hpp"

namespace stagesim::sim::left_out {

/// One check of the launch, on one kind of made-up contents.
struct Run {
    inputs::Contents contents = inputs::Contents::counting;
    checks::Outcome outcome;
    /// The buffers that made-up indices ran past, and that were not enlarged any further for them.
    BufferSet outgrown = 0;
    /// Why the launch could not be run to its end or to a finding; empty if it could.
    std::string failure;
    /// The size in bytes that each buffer had.
    std::vector<std::uint64_t> sizes;
};

/// Checks a launch as often as it takes to enlarge the buffers that were left out to what the kernel needs.
class Runner {
public:
    Runner(const decoding::Executable& executable, const inputs::Inputs& inputs);

    /// Starts from the inputs, with these contents in the buffers that steer the kernel. The memory then
    /// holds the results. No finding is an overrun that a larger buffer would have taken.
    Run run(inputs::Contents contents, trials::CheckOptions options);
    /// Leaves the memory as an earlier run did.
    void repeat(const Run& run, const trials::CheckOptions& options);
    void restore_inputs(inputs::Contents contents);

    /// The accesses of a run that reached furthest into a buffer, one for each instruction.
    std::vector<checks::Reach> reach_into(std::size_t buffer, const Run& run) const;
    /// The invocation with each local array that was left out cut down to what this run needed.
    launch::Invocation fitted_to(const Run& run) const;

    const checks::CheckedLaunch& launch() const { return launch_; }
    const std::vector<inputs::LeftOut>& buffers() const { return buffers_; }
    const Influence& influence() const { return influence_; }

private:
    std::uint64_t size_of(std::size_t buffer) const;
    void remake(std::size_t buffer, std::uint64_t bytes);
    std::uint64_t wanted_bytes(std::size_t buffer, const Run& run, bool follows_contents) const;
    bool enlarge(const Run& run, bool follows_contents, const Limits& limits);
    void drop_false_overruns(Run& run) const;

    const std::vector<inputs::LeftOut>& buffers_;
    /// The launch with its first sizes, which serves to name its parts.
    const checks::CheckedLaunch launch_;
    const Influence influence_;
    launch::Invocation invocation_;
    memory::Snapshot inputs_;
    inputs::Contents contents_ = inputs::Contents::counting;
};

} // namespace stagesim::sim::left_out
