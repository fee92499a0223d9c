#pragma once

#include "sim/machine/replay/step_writer.hpp"

// Records the operations that only give values. A function returns false if no recording can hold its
// operation.
namespace stagesim::sim::machine {

/// For arithmetic, a conversion, a query, or the conversion of texels.
bool record_value(StepWriter& writer, const Decoded& operation);

/// For a lane function or an instruction of the tensor cores, once its lanes have met. The operands that do
/// not carry values have been guarded.
void record_exchange(StepWriter& writer, const Decoded& operation);
/// `sources` has the lane that each lane reads.
bool record_shuffle(StepWriter& writer, const Decoded& operation, const LaneNumbers& sources);
/// For a count, a reduction, a scan or a broadcast of the whole work-group.
void record_group_exchange(StepWriter& writer, const Arrivals& arrivals);

} // namespace stagesim::sim::machine
