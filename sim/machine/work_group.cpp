#include "sim/machine/work_group.hpp"

#include "sim/machine/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

/// How often a polling work-group's lanes yield to each other before the work-group yields too.
constexpr unsigned yields_per_pause = 16;

std::vector<Wavefront> make_wavefronts(const Attempt& attempt) {
    const Extent& size = attempt.subject.invocation.launch.local;
    std::vector<Wavefront> wavefronts;
    for (std::uint32_t number = 0; number * attempt.wavefront_width < size.count(); ++number) {
        wavefronts.emplace_back(attempt.code, size, number, attempt.wavefront_width, attempt.pack_size);
    }
    return wavefronts;
}

checks::Ordering make_ordering(const Attempt& attempt) {
    checks::LaunchShadow* const shadow = attempt.shadow;
    const bool can_communicate = shadow != nullptr && shadow->plan.is_sequential;
    return {static_cast<std::uint32_t>(attempt.subject.invocation.launch.local.count()),
            shadow != nullptr && shadow->needs_ordering,
            can_communicate ? &shadow->device_releases : nullptr};
}

class WavefrontStep final : public Step {
public:
    WavefrontStep(const Registers& registers, const decoding::Decoded& operation)
        : registers_(registers), operation_(operation) {}

    std::uint64_t operand(unsigned position, unsigned lane) const override {
        return registers_.get(operation_.operands[position], lane);
    }

private:
    const Registers& registers_;
    const decoding::Decoded& operation_;
};

} // namespace

void Harvest::absorb(Harvest& later) {
    faults.absorb(later.faults);
    printed.append(later.printed, 0, most_printed_bytes - printed.size());
    later.printed.clear();
    executed += std::exchange(later.executed, 0);
    work += std::exchange(later.work, 0);
    synchronizations.merge(later.synchronizations);
    acks_relied_on.merge(later.acks_relied_on);
}

WorkGroup::WorkGroup(Attempt& attempt)
    : attempt(attempt), subject(attempt.subject), code(attempt.code), tools(decoding::lane_tools()),
      wavefronts(make_wavefronts(attempt)),
      memory(subject.program, subject.invocation, attempt.memory, attempt.pack_size), copies(*this),
      mbarriers(*this), named_barriers(*this), harvest(subject), log(harvest.faults),
      ordering(make_ordering(attempt)),
      fibers_(wavefronts.size(), [this](std::size_t wavefront) { interpret(*this, wavefronts[wavefront]); }) {
    if (attempt.shadow != nullptr) {
        races.emplace(*attempt.shadow, ordering, log, attempt.wavefront_width, attempt.pack_size);
    }
    if (attempt.options.acks == Acks::manual && attempt.shadow != nullptr) {
        acks.emplace(subject, log, attempt.wavefront_width);
    }
}

void WorkGroup::begin(std::uint64_t group_number, std::uint64_t group_place) {
    number = group_number;
    place = group_place;
    id = checks::coordinates(number, subject.invocation.launch.groups());
    for (Wavefront& wavefront : wavefronts) {
        wavefront.reset();
    }
    memory.reset();
    copies.reset();
    mbarriers.reset();
    named_barriers.reset();
    log.begin_group(number);
    ordering.begin_group(static_cast<std::uint32_t>(number));
    if (races) {
        races->begin_group();
    }
    if (acks) {
        acks->begin_group(number);
    }
    if (!stored_taints.empty()) {
        stored_taints.clear();
    }
    changes = work = 0;
    has_polled_global_memory = has_branched_blindly = has_ended_phase = false;
    halt.reset();
    random_state_ = attempt.options.schedule.seed ^ (number << 32);
}

std::uint64_t WorkGroup::random() {
    // Steele, Lea and Flood's SplitMix64: unlike the standard engines it is quick to seed, and neighbouring
    // seeds give unrelated numbers.
    std::uint64_t bits = random_state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

bool WorkGroup::run_ready_wavefronts() {
    turn_.clear();
    for (const Wavefront& wavefront : wavefronts) {
        if (!wavefront.ready.empty()) {
            turn_.push_back(wavefront.number);
        }
    }
    if (turn_.empty()) {
        return false;
    }
    // With nobody to take turns with, a switch of fibers would only cost time.
    if (wavefronts.size() == 1) {
        interpret(*this, wavefronts.front());
        return true;
    }
    if (attempt.options.schedule.order == Schedule::Order::reverse) {
        std::ranges::reverse(turn_);
    } else if (attempt.options.schedule.order == Schedule::Order::random) {
        for (std::size_t left = turn_.size(); left > 1; --left) {
            std::swap(turn_[left - 1], turn_[random() % left]);
        }
    }
    fibers_.resume(turn_);
    return true;
}

bool WorkGroup::wake_spinning_lanes() {
    bool has_woken = false;
    for (Wavefront& wavefront : wavefronts) {
        const auto wakes = [&](const Spin& spin) {
            return spin.changes != changes && !spin.is_endless;
        };
        for (const Spin& spin : wavefront.spinning) {
            if (wakes(spin)) {
                wake(*this, wavefront, spin.batch);
            }
        }
        has_woken |= std::erase_if(wavefront.spinning, wakes) != 0;
    }
    return has_woken;
}

bool WorkGroup::wake_yielded_lanes() {
    bool has_woken = false;
    for (Wavefront& wavefront : wavefronts) {
        for (const Batch& batch : wavefront.yielded) {
            wavefront.make_ready(batch);
            has_woken = true;
        }
        wavefront.yielded.clear();
    }
    return has_woken;
}

WorkGroup::Status WorkGroup::run() {
    unsigned yields = 0;
    while (!halt) {
        const bool has_run = run_ready_wavefronts();
        const bool has_woken = wake_spinning_lanes();
        if (wake_yielded_lanes()) {
            if (++yields == yields_per_pause && has_polled_global_memory) {
                return Status::paused;
            }
            yields %= yields_per_pause;
        } else if (!has_run && !has_woken && !named_barriers.release_complete() &&
                   !complete_group_meeting(*this)) {
            break;
        }
    }
    if (halt) {
        return *halt;
    }
    if (std::ranges::any_of(wavefronts, [](const Wavefront& wavefront) { return wavefront.live != 0; })) {
        for (const Wavefront& wavefront : wavefronts) {
            has_polled_global_memory &= std::ranges::none_of(wavefront.spinning, &Spin::is_endless);
        }
        return Status::blocked;
    }
    copies.finish();
    if (acks) {
        harvest.acks_relied_on.insert(acks->relied_on().begin(), acks->relied_on().end());
    }
    if (attempt.request.observer != nullptr) {
        attempt.request.observer->on_group_end(number);
    }
    return Status::finished;
}

void WorkGroup::step_aside(Wavefront& wavefront, Batch batch) const {
    // It costs the lanes their reconvergence, which a trace must not show.
    if (races) {
        wavefront.yielded.push_back(batch);
    } else {
        wavefront.make_ready(batch);
    }
}

bool WorkGroup::must_halt(const Wavefront& wavefront) {
    const Request& request = attempt.request;
    const std::uint64_t limit = attempt.options.limits.instructions_per_wavefront;
    if (halt) {
        return true;
    }
    // Wavefronts that loop through a barrier advance together, so an endless loop would otherwise take as
    // many times longer to find as there are wavefronts.
    if (wavefront.work > limit || work / 2 > limit) {
        halt = Status::endless;
    } else if (!attempt.wants(place) || work > request.work_cap ||
               (request.stops_at_first_fault && !log.is_empty())) {
        halt = Status::stopped;
    }
    return halt.has_value();
}

void WorkGroup::observe(const Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes,
                        std::optional<std::uint64_t> outcome) const {
    Observer* const observer = attempt.request.observer;
    if (observer == nullptr) {
        return;
    }
    WavefrontStep step(wavefront.registers, operation);
    step.group = number;
    step.wavefront = wavefront.number;
    step.index = operation.index;
    step.instruction = operation.instruction;
    step.lanes = lanes;
    std::array<std::uint64_t, most_lanes> displaced;
    if (operation.action == decoding::Action::access) {
        step.addresses = wavefront.registers.wide(operation.inputs[0]);
        if (const std::int64_t offset = operation.instruction->attributes.offset; offset != 0) {
            for (unsigned lane = 0; lane < code.padded_lanes; ++lane) {
                displaced[lane] = step.addresses[lane] + offset;
            }
            step.addresses = displaced.data();
        }
    }
    if (outcome) {
        observer->on_outcome(step, *outcome);
    } else {
        observer->on_step(step);
    }
}

} // namespace stagesim::sim::machine
