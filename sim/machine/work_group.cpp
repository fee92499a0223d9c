#include "sim/machine/work_group.hpp"

#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/replayer.hpp"

#include <utility>

namespace stagesim::sim::machine {
namespace {

/// How often a polling work-group's lanes yield to each other before the work-group yields too.
constexpr unsigned yields_per_pause = 16;

std::vector<Wavefront> make_wavefronts(const RunningLaunch& running) {
    std::vector<Wavefront> wavefronts;
    for (std::uint32_t number = 0;
         number * running.configuration.wavefront_width < running.launch.range.local.count(); ++number) {
        wavefronts.emplace_back(running, number);
    }
    return wavefronts;
}

class WavefrontStep final : public Step {
public:
    WavefrontStep(const Registers& registers, const Decoded& operation)
        : registers_(registers), operation_(operation) {}

    std::uint64_t operand(unsigned position, unsigned lane) const override {
        return registers_.get(operation_.operands[position], lane);
    }

private:
    const Registers& registers_;
    const Decoded& operation_;
};

} // namespace

void WorkGroup::Results::deliver(Totals& of_launch) const {
    of_launch.add(totals);
    for (const auto& [delivery, times] : deliveries) {
        delivery(times);
    }
}

WorkGroup::WorkGroup(RunningLaunch& running)
    : launch(running.launch), options(running.options), configuration(running.configuration),
      code(running.code), tools(lane_tools()), wavefronts(make_wavefronts(running)),
      memory(launch, configuration.pack_size), in_flight(*this), group_copies(*this), mbarriers(*this),
      named_barriers(*this), cluster(*this), warpgroups(*this), grid_barrier(running.grid_barrier),
      running_(running), size_(launch.range.local), listener_(running.listeners.make_listener(*this)),
      replayer_(Replayer::suits(running) ? std::make_unique<Replayer>(*this) : nullptr) {}

WorkGroup::~WorkGroup() = default;

void WorkGroup::move_to(std::uint64_t place) {
    place_ = place;
    number_ = running_.group_at(place);
    id_ = launch::coordinates(number_, launch.range.groups());
    const Extent size = launch.range.has_uneven_groups() ? launch::group_size(launch.range, number_) : size_;
    if (std::exchange(size_, size) != size) {
        for (Wavefront& wavefront : wavefronts) {
            wavefront.assign_items(size_, configuration);
        }
    }
}

bool WorkGroup::replay(std::uint64_t place) {
    if (!replayer_) {
        return false;
    }
    move_to(place);
    const Recording* const recording = replayer_->replay();
    if (recording != nullptr && recording->delivery) {
        if (std::exchange(last_replayed_, recording) != recording) {
            deliveries_.emplace_back(recording->delivery, 0);
        }
        ++deliveries_.back().second;
    }
    return recording != nullptr;
}

void WorkGroup::begin(std::uint64_t place) {
    move_to(place);
    for (Wavefront& wavefront : wavefronts) {
        wavefront.reset(configuration.pacing.turn_work);
    }
    memory.reset();
    if (!stored_taints.empty()) {
        stored_taints.clear();
    }
    in_flight.reset();
    group_copies.reset();
    mbarriers.reset();
    named_barriers.reset();
    cluster.join(running_.cluster_at(place));
    warpgroups.reset();
    register_pool = {};
    grid_wait.reset();
    progress = {};
    has_halted_ = false;
    random_state_ = options.schedule.seed ^ (number_ << 32);
    recorder = nullptr;
    is_recorded_ = replayer_ && replayer_->wants_recording();
    if (is_recorded_) {
        set_results_aside();
    }
    tell(GroupStarted{});
    if (is_recorded_) {
        recorder = &replayer_->start_recording();
    }
}

void WorkGroup::show(const Event& event) const {
    if (recorder != nullptr) {
        recorder->hear(event);
    } else {
        configuration.observer->on_event(number_, event);
    }
}

void WorkGroup::set_results_aside() {
    last_replayed_ = nullptr;
    if (Listener::Delivery delivery = listener_->take_results()) {
        deliveries_.emplace_back(std::move(delivery), 1);
    }
}

void WorkGroup::finish_recording() {
    Recording* const recording = replayer_->finish_recording();
    const std::size_t earlier = deliveries_.size();
    set_results_aside();
    if (recording != nullptr && deliveries_.size() > earlier) {
        recording->delivery = deliveries_.back().first;
    }
}

WorkGroup::Results WorkGroup::take_results() {
    set_results_aside();
    return {std::exchange(totals, {}), std::exchange(deliveries_, {})};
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
        if (can_run(wavefront)) {
            turn_.push_back(wavefront.number);
        }
    }
    if (turn_.empty()) {
        return false;
    }
    if (options.schedule.order == Schedule::Order::reverse) {
        std::ranges::reverse(turn_);
    } else if (options.schedule.order == Schedule::Order::random) {
        // Only one runs, so that a wavefront can fall several turns behind.
        turn_.front() = turn_[random() % turn_.size()];
        turn_.resize(1);
    }
    for (const std::uint32_t wavefront : turn_) {
        interpret(*this, wavefronts[wavefront]);
    }
    return true;
}

bool WorkGroup::wake_spinning_lanes() {
    bool has_woken = false;
    for (Wavefront& wavefront : wavefronts) {
        const auto wakes = [&](const Spin& spin) {
            return spin.changes != progress.changes && !spin.is_endless && !wavefront.hold.is_on;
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
        if (wavefront.hold.is_on) {
            continue;
        }
        for (const Batch& batch : wavefront.yielded) {
            wavefront.make_ready(batch);
            has_woken = true;
        }
        wavefront.yielded.clear();
    }
    return has_woken;
}

/// Lanes yield all the time in a pipeline on mbarriers, whose plain loads are no reason to leave the other
/// threads idle.
bool WorkGroup::should_make_way() const {
    const auto has_looped_for_long = [](const Wavefront& wavefront) {
        return wavefront.loop_passes >= passes_per_turn;
    };
    return progress.has_polled_strongly || cluster.has_peers() ||
           (progress.has_polled_global_memory &&
            (progress.work > options.limits.instructions_per_wavefront / 2 ||
             std::ranges::any_of(wavefronts, has_looped_for_long)));
}

WorkGroup::Pause WorkGroup::run_wavefronts() {
    unsigned yields = 0;
    while (!has_halted_) {
        const bool has_run = run_ready_wavefronts();
        const bool has_woken = wake_spinning_lanes();
        if (wake_yielded_lanes()) {
            if (++yields == yields_per_pause && should_make_way()) {
                return Pause::polling;
            }
            yields %= yields_per_pause;
        } else if (!has_run && !has_woken && !has_halted_ && !named_barriers.release_complete() &&
                   !cluster.release_complete() && !complete_group_function(*this)) {
            break;
        }
    }
    const auto is_held = [](const Wavefront& wavefront) {
        return wavefront.hold.is_on;
    };
    return std::ranges::any_of(wavefronts, is_held) ? Pause::held : Pause::blocked;
}

bool WorkGroup::could_be_freed_by_others() const {
    const auto loops_for_ever = [](const Wavefront& wavefront) {
        return std::ranges::any_of(wavefront.spinning, &Spin::is_endless);
    };
    return grid_wait || ((progress.has_polled_global_memory || cluster.has_peers()) &&
                         std::ranges::none_of(wavefronts, loops_for_ever));
}

bool WorkGroup::run(const std::function<bool(Pause)>& wait) {
    while (true) {
        const Pause pause = run_wavefronts();
        if (has_halted_) {
            return false;
        }
        if (std::ranges::all_of(wavefronts, [](const Wavefront& wavefront) { return wavefront.live == 0; })) {
            break;
        }
        if (pause == Pause::blocked && !could_be_freed_by_others()) {
            tell(Deadlock{});
            return false;
        }
        tell(GroupSuspended{});
        if (!wait(pause)) {
            return false;
        }
        tell(GroupResumed{});
    }
    if (!running_.has_unwritten_values && std::ranges::any_of(wavefronts, [](const Wavefront& wavefront) {
            return wavefront.taints.has_had_any();
        })) {
        running_.has_unwritten_values = true;
    }
    in_flight.finish();
    group_copies.finish();
    register_pool.finish(*this, launch.range.local.count());
    if (launch.program.needs_cooperative_launch) {
        grid_barrier.leave(number_);
    }
    tell(GroupFinished{});
    cluster.leave();
    if (is_recorded_) {
        finish_recording();
    }
    return true;
}

void WorkGroup::release(Wavefront& wavefront, std::uint64_t turn_work) const {
    wavefront.hold.turn_end = wavefront.work + turn_work;
    if (!std::exchange(wavefront.hold.is_on, false)) {
        return;
    }
    // Whether lanes spin is judged by their own passes, or lanes that wait for a lock would never make way
    // for the lane of their wavefront that holds it.
    const std::uint64_t changes_by_others = progress.changes - wavefront.hold.changes;
    wavefront.probe.changes_by_others += changes_by_others;
    wavefront.changes_at_last_latch += changes_by_others;
}

void WorkGroup::poll_again(Wavefront& wavefront) {
    for (const Spin& spin : std::exchange(wavefront.spinning, {})) {
        wake(*this, wavefront, spin.batch);
    }
}

void WorkGroup::continue_after_signal(Wavefront& wavefront, Batch batch) const {
    if (configuration.yields_after_signals) {
        wavefront.yielded.push_back(batch);
    } else {
        wavefront.make_ready(batch);
    }
}

bool WorkGroup::halt_if_due(const Wavefront& wavefront, Batch batch) {
    const std::uint64_t limit = options.limits.instructions_per_wavefront;
    // Also limit the whole group's work. Wavefronts that loop through a barrier advance together, so the time
    // to find an endless loop would otherwise grow with their number.
    if (wavefront.work > limit || progress.work / 2 > limit) {
        tell(InstructionLimit{batch.position, wavefront.first_item + first_lane(batch.lanes)});
        has_halted_ = true;
    } else if (!is_wanted() || progress.work > configuration.work_cap || is_asked_to_stop()) {
        has_halted_ = true;
    }
    return has_halted_;
}

void WorkGroup::observe(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                        std::optional<std::uint64_t> outcome) const {
    Observer* const observer = configuration.observer;
    if (observer == nullptr) {
        return;
    }
    WavefrontStep step(wavefront.registers, operation);
    step.group = number_;
    step.wavefront = wavefront.number;
    step.index = operation.index;
    step.instruction = operation.instruction;
    step.lanes = lanes;
    std::array<std::uint64_t, most_lanes> displaced;
    if (operation.action == Action::access) {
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
