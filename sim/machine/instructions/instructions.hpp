#pragma once

#include "sim/machine/work_group.hpp"

// What the families of instructions do. Each is a file of this folder.
namespace stagesim::sim::machine {

using Consumer = UnwrittenValue::Consumer;

// ../interpreter.cpp
/// Runs the wavefront's ready lanes, the earliest first, until none is left.
void interpret(WorkGroup& group, Wavefront& wavefront);

// ../loops.cpp
/// Tells whether the lanes go on to the next pass; if not, they are parked or the work-group has halted.
bool pass_latch(WorkGroup& group, Wavefront& wavefront, const Decoded& latch, Batch batch);
void wake(WorkGroup& group, Wavefront& wavefront, Batch spinning);

// addresses.cpp
void execute_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// accesses.cpp
/// For an access that lies within one array.
void perform_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, Access& access);

// plain.cpp
void compute_and_blend(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// For Action::other and Action::signal.
void execute_plain(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
void leave_kernel(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// queries.cpp
void execute_query(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// copies.cpp
void execute_item_copy(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// lane_functions.cpp
void arrive_at_lane_function(WorkGroup& group, Wavefront& wavefront, Batch batch);
/// Completes the calls whose members have all arrived or left the kernel.
void complete_lane_functions(WorkGroup& group, Wavefront& wavefront);

// group_functions.cpp
/// Once no lane can move: completes a barrier or another work-group function. Tells whether any lane can go
/// on.
bool complete_group_function(WorkGroup& group);

// divergence.cpp
/// For a work-group whose live lanes all wait for the group: those at the earliest instance. If others should
/// have been there too, it tells of the divergence.
Arrivals earliest_arrivals(WorkGroup& group);

// unwritten_values.cpp
/// Tells of each lane in which the slot holds a value that nothing wrote.
void require_written(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, Slot slot,
                     LaneMask lanes, Consumer consumer);
/// Tells of an unwritten value that goes to, or comes from, this position of a region on its way to global
/// memory. Padding does not count. Returns whether it counted.
bool require_written_output(WorkGroup& group, std::uint32_t instruction, Actor actor, const Region& region,
                            std::uint64_t position, const Taint& taint);
/// The taint of a value in memory. `first_read` describes this read, in case no earlier one brought it there.
Taint taint_at(const WorkGroup& group, const Region& region, std::uint64_t position, unsigned bytes,
               Taint first_read);
/// Gives a lane a result after a violation.
void make_up_result(Wavefront& wavefront, const Decoded& operation, std::size_t position, unsigned lane,
                    std::uint64_t bits);

// print.cpp
/// What printf makes of a format and its arguments' bits.
std::string printed_text(const isa::Instruction& print, std::span<const std::uint64_t> arguments);

} // namespace stagesim::sim::machine
