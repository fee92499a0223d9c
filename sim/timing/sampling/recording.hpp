#pragma once

#include "sim/timing/trace/trace_builder.hpp"

#include <span>

namespace stagesim::sim::sampling {

/// One ledger for each weight. The model books plain cycles, and the weights are applied to the sums.
class WeightedLedgers {
public:
    explicit WeightedLedgers(std::size_t instructions) : instructions_(instructions) {}

    trace::Ledger* with_weight(double weight) {
        return &ledgers_.try_emplace(weight, instructions_).first->second;
    }
    trace::Ledger total() const;

private:
    std::size_t instructions_;
    std::map<double, trace::Ledger> ledgers_;
};

/// A work-group of a sample, traced from its start to its end.
struct RecordedGroup {
    trace::GroupTrace trace;
    /// How many of the launch's work-groups it stands for.
    double weight = 1;
    /// The steps and requests of the trace, which measure both the group's length and the cost of timing it.
    double work = 0;
    /// The steps that the group executed divided by those of the trace; above 1 if only windows were traced.
    double stretch = 1;
};

/// Takes a finished work-group out of the builder.
RecordedGroup take_recording(trace::TraceBuilder& builder, const trace::TimedLaunch& launch,
                             std::uint64_t group, double weight);

/// The relative standard error of the groups' mean work.
double sampling_error(std::span<const RecordedGroup> groups);

} // namespace stagesim::sim::sampling
