#include "sim/machine/replay/replay.hpp"

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

Replay::Replay(WorkGroup& group)
    : group(group), private_memory(group), effects(group), waiting(group.code.operations.size() + 1) {}

bool Replay::perform_steps() {
    for (const std::span<const RecordedStep> run : recording->runs) {
        if (!group.is_wanted()) {
            return false;
        }
        steps_begun += run.size();
        const RecordedStep* const end = run.data() + run.size();
        for (const RecordedStep* step = run.data(); step != end;) {
            const auto [a, b, c] = step->inputs;
            if (step->loop != nullptr) [[likely]] {
                step->loop(step->result, a, b, c, step->lanes);
                ++step;
            } else if (const std::ptrdiff_t distance = step->act(a, *this);
                       distance != RecordedStep::mismatch) {
                step += distance;
            } else {
                return false;
            }
        }
    }
    return open_totals.work <= recording->open_work_limit;
}

bool Replay::perform(const Recording& chosen) {
    recording = &chosen;
    open_totals.executed = open_totals.work = 0;
    group.memory.reset_for_replay();
    for (Wavefront& wavefront : group.wavefronts) {
        wavefront.taints.clear();
    }
    // Some steps are the interpreter's own functions, whose work the recording has counted already.
    const std::uint64_t work = group.totals.work;
    const bool matches = perform_steps();
    group.totals.work = work;
    if (!matches) {
        effects.undo();
        std::ranges::fill(waiting, 0);
        return false;
    }
    effects.commit();
    ++group.totals.replayed_groups;
    group.totals.executed += chosen.totals.executed + open_totals.executed;
    group.totals.work += chosen.totals.work + open_totals.work;
    return true;
}

} // namespace stagesim::sim::machine
