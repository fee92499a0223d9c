#include "sim/machine/wavefront.hpp"

#include "sim/checks/subject.hpp"

namespace stagesim::sim::machine {

Wavefront::Wavefront(const decoding::Code& code, const Extent& group_size, std::uint32_t number,
                     unsigned width, unsigned pack_size)
    : number(number), first_item(number * width),
      existing(first_lanes(std::min<std::uint64_t>(width, group_size.count() - first_item))), registers(code),
      taints(code) {
    for (const unsigned lane : EachLane(existing)) {
        const auto position = checks::coordinates(first_item + lane, group_size);
        for (unsigned dimension = 0; dimension < position.size(); ++dimension) {
            local_ids[dimension][lane] = position[dimension];
        }
        members[lane] = position[0] / (group_size.x / pack_size);
        ids_in_member[lane] = position[0] % (group_size.x / pack_size);
    }
}

void Wavefront::reset() {
    registers.clear();
    taints.clear();
    live = existing;
    ready.assign(1, {0, existing});
    waiting_for_lanes.clear();
    waiting_for_group.clear();
    spinning.clear();
    yielded.clear();
    probe.passes_left = 0;
    changes_at_last_latch = loop_passes = polling_passes = work = 0;
}

void Wavefront::make_ready(Batch batch) {
    auto after = ready.end();
    while (after != ready.begin() && (after - 1)->position < batch.position) {
        --after;
    }
    if (after != ready.begin() && (after - 1)->position == batch.position) {
        (after - 1)->lanes |= batch.lanes;
    } else {
        ready.insert(after, batch);
    }
}

void add_batch(std::vector<Batch>& batches, Batch batch) {
    const auto same = std::ranges::find(batches, batch.position, &Batch::position);
    if (same != batches.end()) {
        same->lanes |= batch.lanes;
    } else {
        batches.push_back(batch);
    }
}

} // namespace stagesim::sim::machine
