#pragma once

#include "sim/machine/work_group.hpp"

// What the families of instructions do. Each is a file of this folder.
namespace stagesim::sim::machine {

// interpreter.cpp
/// Runs the wavefront's ready lanes, the earliest first, until none is left.
void interpret(WorkGroup& group, Wavefront& wavefront);

// loops.cpp
/// Tells whether the lanes go on to the next pass; if not, they are parked or the work-group has halted.
bool pass_latch(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& latch, Batch batch);
void wake(WorkGroup& group, Wavefront& wavefront, Batch spinning);

// accesses.cpp
void perform_access(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                    Access& access);

// addresses.cpp
void execute_access(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                    LaneMask lanes);

// plain_instructions.cpp
void compute_and_blend(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                       LaneMask lanes);
/// For Action::other.
void execute_plain(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes);
void leave_kernel(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes);

// lane_meetings.cpp
void meet_lanes(WorkGroup& group, Wavefront& wavefront, Batch batch);
/// Completes the meetings whose members have all arrived or left the kernel.
void complete_lane_meetings(WorkGroup& group, Wavefront& wavefront);

// group_meetings.cpp
/// Once no lane can move: completes a barrier or another work-group function, and judges its divergence.
/// Tells whether any lane can go on.
bool complete_group_meeting(WorkGroup& group);

// deadlock.cpp
/// For a work-group that is blocked or endless.
void report_deadlock(WorkGroup& group);

// bad_values.cpp
/// Reports the lanes in which a value that nothing wrote is used. `use` completes "it ...".
void require_written(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                     decoding::Slot slot, LaneMask lanes, std::string_view use);
void report_unwritten(WorkGroup& group, std::uint32_t instruction, checks::Actor actor, const Taint& taint,
                      std::string_view use);
void report_out_of_bounds(WorkGroup& group, checks::Site site, checks::Actor actor, std::uint64_t address,
                          std::uint64_t bytes);
void report_misaligned(WorkGroup& group, checks::Site site, checks::Actor actor, std::uint64_t address,
                       std::uint64_t alignment);
/// The taint of a value in memory. `first_read` describes this read, in case no earlier one brought it there.
Taint taint_at(const WorkGroup& group, const Region& region, std::uint64_t position, unsigned bytes,
               Taint first_read);
/// Whether a value at this offset of an array has unwritten bits that are not padding.
bool reaches_field(const checks::Subject& subject, isa::ArrayId array, std::uint64_t offset,
                   const Taint& taint);
/// Gives a lane a result after its fault has been reported.
void make_up_result(Wavefront& wavefront, const decoding::Decoded& operation, std::size_t position,
                    unsigned lane, std::uint64_t bits);

// print.cpp
/// What printf makes of a format and its arguments' bits.
std::string printed_text(const isa::Instruction& print, std::span<const std::uint64_t> arguments);

} // namespace stagesim::sim::machine
