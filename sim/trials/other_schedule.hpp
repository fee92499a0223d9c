#pragma once

#include "sim/trials/launcher.hpp"

namespace stagesim::sim::trials {

/// The order that atomics, mbarriers and named barriers create depends on which work-item comes first, so one
/// schedule can hide a fault. A launch that uses them and has no race is therefore run again under other
/// schedules, and their errors are added. The memory is left as it was.
void add_errors_of_other_schedule(const checks::CheckedLaunch& launch,
                                  const machine::ExecutionOptions& options, memory::Snapshot& inputs,
                                  checks::Results& results);

} // namespace stagesim::sim::trials
