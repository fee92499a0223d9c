#include "sim/machine/divergence.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {
namespace {

/// For each loop around the operation, outermost first, its start and the lane's count of passes; then the
/// operation's position. Instances then compare in program order. Inlining has made the call chain part of
/// the position.
using Instance = std::vector<std::uint32_t>;

Instance instance_of(const WorkGroup& group, const Wavefront& wavefront, std::uint32_t position,
                     unsigned lane) {
    Instance instance{position};
    for (auto loop = group.code.operations[position].enclosing_loop; loop;
         loop = group.code.loops[*loop].parent) {
        instance.push_back(wavefront.registers.narrow(*group.code.loops[*loop].pass_counter)[lane]);
        instance.push_back(group.code.loops[*loop].first_operation);
    }
    std::ranges::reverse(instance);
    return instance;
}

bool is_one_instance(const WorkGroup& group, const Wavefront& first) {
    const Batch reference = first.waiting_for_group.front();
    const auto innermost = group.code.operations[reference.position].enclosing_loop;
    for (const Wavefront& wavefront : group.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            if (batch.position != reference.position) {
                return false;
            }
            for (auto loop = innermost; loop; loop = group.code.loops[*loop].parent) {
                const decoding::Slot counter = *group.code.loops[*loop].pass_counter;
                const std::uint32_t passes = first.registers.narrow(counter)[first_lane(reference.lanes)];
                const LaneMask unequal = group.tools.lanes_unequal_to(wavefront.registers.narrow(counter),
                                                                      passes, group.code.padded_lanes);
                if ((unequal & batch.lanes) != 0) {
                    return false;
                }
            }
        }
    }
    return true;
}

struct Crowd {
    std::vector<LaneMask> lanes;
    std::uint32_t size = 0;
    std::uint32_t first_item = 0;
};

std::map<Instance, Crowd> crowds_by_instance(const WorkGroup& group) {
    std::map<Instance, Crowd> crowds;
    for (const Wavefront& wavefront : group.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            for (const unsigned lane : EachLane(batch.lanes)) {
                Crowd& crowd = crowds[instance_of(group, wavefront, batch.position, lane)];
                crowd.lanes.resize(group.wavefronts.size());
                crowd.lanes[wavefront.number] |= lane_bit(lane);
                crowd.first_item = crowd.size++ == 0 ? wavefront.first_item + lane : crowd.first_item;
            }
        }
    }
    return crowds;
}

std::string_view function_word(const decoding::Decoded& operation) {
    if (operation.instruction->opcode == isa::Opcode::group_copy) {
        return "copy";
    }
    return is_copy_function(operation) ? "wait" : "barrier";
}

checks::Kind divergence_kind(const decoding::Decoded& operation) {
    return is_copy_function(operation) ? checks::Kind::copy_divergence : checks::Kind::barrier_divergence;
}

/// Where one of the work-items is that did not come.
std::string absence(const WorkGroup& group, const std::map<Instance, Crowd>& crowds) {
    if (crowds.size() == 1) {
        const auto left = std::ranges::find_if(group.wavefronts, [](const Wavefront& wavefront) {
            return wavefront.live != wavefront.existing;
        });
        return group.subject.item_name(left->first_item + first_lane(left->existing & ~left->live)) +
               " has left the kernel";
    }
    const auto& [instance, crowd] = *std::next(crowds.begin());
    const decoding::Decoded& earliest = group.code.operations[crowds.begin()->first.back()];
    const decoding::Decoded& other = group.code.operations[instance.back()];
    const std::string who = group.subject.item_name(crowd.first_item);
    if (&earliest == &other) {
        return who + " reaches it in another pass of the loop";
    }
    if (group.subject.line_key(earliest.index) == group.subject.line_key(other.index)) {
        return who + " reaches that line by another path";
    }
    return fmt::format("{} is at the {} on line {}", who, function_word(other),
                       group.subject.line(other.index));
}

void report_divergence(WorkGroup& group, const std::map<Instance, Crowd>& crowds) {
    const decoding::Decoded& operation = group.code.operations[crowds.begin()->first.back()];
    const std::string_view word = function_word(operation);
    group.log.add(divergence_kind(operation), {operation.index, word}, [&] {
        const checks::Subject& subject = group.subject;
        checks::Description description{
            fmt::format("only {} of the {} of {} reach the {} on line {}; {}", crowds.begin()->second.size,
                        subject.item_count(subject.invocation.launch.local.count()),
                        subject.group_name(group.number), word, subject.line(operation.index),
                        absence(group, crowds)),
            fmt::format("If one {} makes this call, all of its {} must, on the same path and in the same "
                        "pass of each loop. "
                        "Move it out of the branch, or give the branch a condition that they all share.",
                        subject.item_word(), subject.group_word())};
        for (const auto& entry : crowds) {
            const decoding::Decoded& other = group.code.operations[entry.first.back()];
            description.further_sites.push_back({other.index, function_word(other)});
        }
        return description;
    });
}

} // namespace

bool is_copy_function(const decoding::Decoded& operation) {
    return isa::info(operation.instruction->opcode).unit == isa::Unit::copy;
}

Attendance earliest_attendance(WorkGroup& group) {
    const auto is_live = [](const Wavefront& wavefront) {
        return wavefront.live != 0;
    };
    const auto is_whole = [](const Wavefront& wavefront) {
        return wavefront.live == wavefront.existing;
    };
    const Wavefront& first = *std::ranges::find_if(group.wavefronts, is_live);
    // Since Volta, a barrier does not wait for threads that have exited.
    if ((group.subject.is_cuda() || std::ranges::all_of(group.wavefronts, is_whole)) &&
        is_one_instance(group, first)) {
        Attendance everyone{first.waiting_for_group.front().position,
                            std::vector<LaneMask>(group.wavefronts.size())};
        std::ranges::transform(group.wavefronts, everyone.lanes.begin(), &Wavefront::live);
        return everyone;
    }
    const std::map<Instance, Crowd> crowds = crowds_by_instance(group);
    if (!group.log.is_synchronization_broken()) {
        report_divergence(group, crowds);
    }
    return {crowds.begin()->first.back(), crowds.begin()->second.lanes};
}

void report_unequal_arguments(WorkGroup& group, const decoding::Decoded& operation, std::uint32_t one,
                              std::uint32_t other) {
    if (group.log.is_synchronization_broken()) {
        return;
    }
    group.log.add(divergence_kind(operation), {operation.index, function_word(operation)}, [&] {
        return checks::Description{
            fmt::format("{} and {} pass different arguments to the {}", group.subject.item_name(one),
                        group.item_name(other), function_word(operation)),
            fmt::format("The whole {0} makes this call as one, so every {1} must pass the same arguments, "
                        "and none that depends on the {1}.",
                        group.subject.group_word(), group.subject.item_word())};
    });
}

} // namespace stagesim::sim::machine
