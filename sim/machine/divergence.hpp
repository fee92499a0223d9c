#pragma once

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

/// The lanes of a work-group at one instance of a barrier or another work-group function.
struct Attendance {
    std::uint32_t position = 0;
    /// By wavefront.
    std::vector<LaneMask> lanes;
};

bool is_copy_function(const decoding::Decoded& operation);

/// For a work-group whose live lanes all wait for the group: those at the earliest instance. If others should
/// have been there too, it reports the divergence.
Attendance earliest_attendance(WorkGroup& group);

/// Reports that two work-items passed different arguments to a work-group function.
void report_unequal_arguments(WorkGroup& group, const decoding::Decoded& operation, std::uint32_t one,
                              std::uint32_t other);

} // namespace stagesim::sim::machine
