#include "sim/machine/instructions/instructions.hpp"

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
                const Slot counter = *group.code.loops[*loop].pass_counter;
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

std::vector<Arrivals> arrivals_by_instance(const WorkGroup& group) {
    std::map<Instance, Arrivals> by_instance;
    for (const Wavefront& wavefront : group.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            for (const unsigned lane : EachLane(batch.lanes)) {
                Arrivals& arrivals = by_instance[instance_of(group, wavefront, batch.position, lane)];
                if (arrivals.count++ == 0) {
                    arrivals = {batch.position, std::vector<LaneMask>(group.wavefronts.size()), 1,
                                wavefront.first_item + lane};
                }
                arrivals.lanes[wavefront.number] |= lane_bit(lane);
            }
        }
    }
    std::vector<Arrivals> in_order;
    in_order.reserve(by_instance.size());
    for (auto& [instance, arrivals] : by_instance) {
        in_order.push_back(std::move(arrivals));
    }
    return in_order;
}

} // namespace

Arrivals earliest_arrivals(WorkGroup& group) {
    const auto is_live = [](const Wavefront& wavefront) {
        return wavefront.live != 0;
    };
    const auto is_whole = [](const Wavefront& wavefront) {
        return wavefront.live == wavefront.existing;
    };
    const Wavefront& first = *std::ranges::find_if(group.wavefronts, is_live);
    // Since Volta, a barrier does not wait for threads that have exited.
    if ((group.launch.is_cuda() || std::ranges::all_of(group.wavefronts, is_whole)) &&
        is_one_instance(group, first)) {
        Arrivals everyone{first.waiting_for_group.front().position,
                          std::vector<LaneMask>(group.wavefronts.size())};
        std::ranges::transform(group.wavefronts, everyone.lanes.begin(), &Wavefront::live);
        return everyone;
    }
    std::vector<Arrivals> instances = arrivals_by_instance(group);
    group.tell(Divergence{instances});
    return std::move(instances.front());
}

} // namespace stagesim::sim::machine
