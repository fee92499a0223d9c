#pragma once

#include "sim/machine/work_group.hpp"

// The functions that execute each family of instructions, grouped by the file that defines them.
namespace stagesim::sim::machine {

using Consumer = UnwrittenValue::Consumer;

// ../interpreter.cpp
/// Runs the wavefront's ready lanes, the earliest first, until none is left.
void interpret(WorkGroup& group, Wavefront& wavefront);

// ../loops.cpp
/// Returns whether the lanes go on to the next pass; if not, they are parked or the work-group has halted.
bool pass_latch(WorkGroup& group, Wavefront& wavefront, const Decoded& latch, Batch batch);
void wake(WorkGroup& group, Wavefront& wavefront, Batch spinning);

// addresses.cpp
Use use_of(const isa::Instruction& access);
/// The access of these lanes, if they all keep every rule within one array. It fills `offsets` for each lane.
std::optional<Access> locate_access(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                                    LaneMask lanes, std::uint64_t* offsets);
void execute_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// bounds.cpp
/// Whether a load, a store or an atomic keeps all its bounds in all these lanes.
bool keeps_bounds(const WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                  LaneMask lanes);
/// Emits an event if the address in one lane's operand breaks a bound. Returns false if the access is
/// dropped.
bool check_bounds(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, unsigned operand,
                  unsigned lane, const AddressUse& touch);

// lifetimes.cpp
/// Makes the lanes' copies of a private array unwritten.
void declare_array(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// Called before an access of the device's memory, to note the work-group's own arrays whose addresses it
/// stores.
void publish_pointers(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// Called after such an access. A loaded pointer into the local or private memory of another work-group or
/// launch must not lead into this work-group's, so it gets the number isa::foreign_array.
void mark_foreign_pointers(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// accesses.cpp
/// Each work-item has its own copy of a private array, and each member of a pack its own copy of a local one.
void place_own_copies(const WorkGroup& group, const Wavefront& wavefront, const Region& region,
                      Access& access, std::uint64_t* positions);
/// Performs an access whose lanes all lie within one array.
void perform_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, Access& access);

// plain.cpp
void compute_and_blend(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// Gives the results of arithmetic, a conversion, a query or the conversion of texels, and checks nothing.
void compute_values(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// What each lane of a plain operation costs, beyond Decoded::weight.
unsigned lane_weight_of(const Decoded& operation);
/// Executes an operation whose action is Action::other or Action::signal.
void execute_plain(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
void leave_kernel(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// queries.cpp
void execute_query(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// images.cpp
std::uint64_t property_of_image(const WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                                unsigned lane);
/// Executes `decode_texel` or `encode_texel`.
void convert_texels(Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
void tell_image_fault(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// copies.cpp
void execute_item_copy(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// lane_functions.cpp
void arrive_at_lane_function(WorkGroup& group, Wavefront& wavefront, Batch batch);
/// Gives the results of a shuffle, a vote or the like, at which exactly these lanes have met.
void exchange_among_lanes(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
/// Completes each waiting shuffle or vote whose member lanes have all arrived or left the kernel.
void complete_lane_functions(WorkGroup& group, Wavefront& wavefront);

// ../matrices/fragments.cpp
/// Executes an instruction of the tensor cores. There are several batches only if the lanes have diverged.
void execute_matrix(WorkGroup& group, Wavefront& wavefront, std::span<const Batch> batches);
/// Gives only the results of such an instruction.
void compute_fragments(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

// group_functions.cpp
/// Gives only the results of a count, a reduction, a scan or a broadcast.
void exchange_among_items(WorkGroup& group, Arrivals arrivals);
/// Completes a barrier or another work-group function if all live lanes wait at one. Returns whether it did.
bool complete_group_function(WorkGroup& group);

// divergence.cpp
/// Given that all live lanes wait at work-group functions, returns the lanes at the earliest instance.
/// Emits a Divergence if other work-items should have been there too.
Arrivals earliest_arrivals(WorkGroup& group);

// unwritten_values.cpp
/// Emits an UnwrittenValue for each lane in which the slot holds a value that nothing wrote.
void require_written(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, Slot slot,
                     LaneMask lanes, Consumer consumer);
/// Emits an UnwrittenValue for an unwritten value at this position of a region that is on its way to global
/// memory. Returns false, with no event, if only padding is unwritten.
bool require_written_output(WorkGroup& group, std::uint32_t instruction, Actor actor, const Region& region,
                            std::uint64_t position, const Taint& taint);
/// The taint of a value in memory. `first_read` describes this read, and is the origin unless a tainted value
/// was stored there.
Taint taint_at(const WorkGroup& group, const Region& region, std::uint64_t position, unsigned bytes,
               Taint first_read);
/// Gives a lane a made-up result after a violation, tainted so that its uses cause no further findings.
void make_up_result(Wavefront& wavefront, const Decoded& operation, std::size_t position, unsigned lane,
                    std::uint64_t bits);

// print.cpp
/// What a lane's printf writes.
std::string printed_text(WorkGroup& group, const Wavefront& wavefront, const Decoded& print, unsigned lane);

} // namespace stagesim::sim::machine
