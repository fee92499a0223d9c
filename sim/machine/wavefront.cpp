#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

Wavefront::Wavefront(const RunningLaunch& running, std::uint32_t number)
    : number(number), first_item(number * running.configuration.wavefront_width),
      registers(running.code, running.constants), taints(running.code),
      pass_counts(running.code.loops.size()) {
    assign_items(running.launch.range.local, running.configuration);
}

void Wavefront::assign_items(const Extent& group_size, const Configuration& configuration) {
    const std::uint64_t items_left =
        group_size.count() - std::min<std::uint64_t>(group_size.count(), first_item);
    existing = first_lanes(std::min<std::uint64_t>(configuration.wavefront_width, items_left));
    const unsigned pack_size = configuration.pack_size;
    for (const unsigned lane : EachLane(existing)) {
        const auto position = launch::coordinates(first_item + lane, group_size);
        for (unsigned dimension = 0; dimension < position.size(); ++dimension) {
            local_ids[dimension][lane] = position[dimension];
        }
        members[lane] = position[0] / (group_size.x / pack_size);
        ids_in_member[lane] = position[0] % (group_size.x / pack_size);
    }
}

void Wavefront::reset(std::uint64_t turn_work) {
    registers.clear();
    taints.clear();
    live = existing;
    ready.assign(existing != 0 ? 1 : 0, {0, existing});
    waiting_for_lanes.clear();
    waiting_for_group.clear();
    spinning.clear();
    yielded.clear();
    std::ranges::fill(pass_counts, PassCount{});
    probe.passes_left = 0;
    hold = {.turn_end = turn_work};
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
