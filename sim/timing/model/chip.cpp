#include "sim/timing/model/chip.hpp"

namespace stagesim::sim::model {
namespace {

/// Letting one unit run ahead keeps its state in the host's cache. It pauses this often to check for a stop
/// request.
constexpr Cycle longest_run_ahead = 4096;

} // namespace

unsigned busy_units(const trace::TimedLaunch& launch) {
    return std::min<std::uint64_t>(launch.device.chip_compute_units,
                                   launch.invocation.launch.groups().count());
}

std::size_t place_count(const trace::TimedLaunch& launch) {
    return std::size_t{busy_units(launch)} * launch.unit_groups;
}

Chip::Chip(const trace::TimedLaunch& launch, MemorySystem& memory, const Options& options)
    : device_(launch.device), options_(options), memory_(memory),
      timeline_{.room = options.timeline_intervals}, place_count_(place_count(launch)),
      free_times_(busy_units(launch)), events_(2 * std::bit_ceil(free_times_.size())) {
    for (unsigned unit = 0; unit < free_times_.size(); ++unit) {
        units_.emplace_back(launch, memory_, signals_, options.source,
                            unit == 0 && timeline_.room != 0 ? &timeline_ : nullptr);
    }
    for (; next_order_ < place_count_; ++next_order_) {
        add_place({0, next_order_, static_cast<unsigned>(next_order_ % units_.size()), next_order_});
    }
}

bool Chip::is_stopped() const {
    return (options_.monitor != nullptr && options_.monitor->stop_requested) ||
           (options_.source != nullptr && options_.source->has_stopped());
}

Cycle Chip::start_time() const {
    return std::max({places_.top().free_at, static_cast<Cycle>(dispatcher_.free_at()), now_});
}

bool Chip::wait_for_place() {
    while (!is_stopped()) {
        if (!places_.empty() && events_[1].time >= start_time()) {
            return true;
        }
        handle_next_event();
    }
    return false;
}

void Chip::start(trace::GroupTrace group) {
    const Place place = places_.top();
    now_ = start_time();
    places_.pop();
    free_times_[place.unit].erase(free_times_[place.unit].begin());
    dispatcher_.book(static_cast<double>(now_),
                     std::max(device_.launch_group_interval, static_cast<double>(group.wavefronts.size()) *
                                                                 device_.launch_dispatch_interval));
    groups_.push_back({group.group, place.number, now_});
    units_[place.unit].start(std::move(group), groups_.size() - 1, now_);
    note_progress(place.unit);
}

void Chip::handle_next_event() {
    const Event event = events_[1];
    if (event.time != never) {
        now_ = event.time;
        Cycle limit = now_ + longest_run_ahead;
        if (const std::multiset<Cycle>& free = free_times_[event.unit]; !free.empty() && !has_all_groups_) {
            limit = std::min(limit, std::max(*free.begin(), static_cast<Cycle>(dispatcher_.free_at())));
        }
        units_[event.unit].advance(now_, limit, ended_);
        note_progress(event.unit);
        return;
    }
    for (unsigned unit = 0; unit < units_.size(); ++unit) {
        units_[unit].release_stuck(now_, ended_);
        note_progress(unit);
    }
}

void Chip::add_place(const Place& place) {
    places_.push(place);
    free_times_[place.unit].insert(place.free_at);
}

void Chip::note_progress(unsigned unit) {
    for (const ComputeUnit::EndedGroup& ended : ended_) {
        GroupRun& group = groups_[ended.record];
        group.end = ended.time;
        add_place({group.end + device_.launch_group_latency, next_order_++, unit, group.place});
        last_end_ = std::max(last_end_, group.end);
    }
    ended_.clear();
    std::size_t node = events_.size() / 2 + unit;
    events_[node] = {units_[unit].next_event(), unit};
    for (node /= 2; node > 0; node /= 2) {
        events_[node] = events_[2 * node + (events_[2 * node + 1].time < events_[2 * node].time ? 1 : 0)];
    }
}

ChipRun Chip::finish() {
    has_all_groups_ = true;
    while (places_.size() < place_count_ && !is_stopped()) {
        handle_next_event();
    }
    ChipRun run{.cycles = std::max({static_cast<double>(last_end_), memory_.quiet_at(), 1.0}),
                .groups = std::move(groups_),
                .timeline = std::move(timeline_.timeline)};
    run.dram_read_bytes = memory_.read_bytes();
    run.dram_written_bytes = memory_.written_bytes();

    double active = 0;
    double issue = 0;
    double load_store = 0;
    double tensor = 0;
    for (const ComputeUnit& unit : units_) {
        active += static_cast<double>(unit.active_cycles());
        run.mean_resident_wavefronts += static_cast<double>(unit.resident_cycles());
        issue += unit.issue_cycles() / static_cast<double>(units_.size());
        tensor += unit.tensor_cycles() / static_cast<double>(units_.size());
        load_store += unit.load_store_cycles() / static_cast<double>(units_.size());
    }
    run.mean_resident_wavefronts /= std::max(active, 1.0);
    run.utilization = {{"issue", issue},
                       {"load_store", load_store},
                       {"l2", memory_.l2_busy_cycles()},
                       {"dram", memory_.dram_busy_cycles()},
                       {"dispatch", dispatcher_.busy_cycles()}};
    if (tensor != 0) {
        run.utilization.push_back({"tensor", tensor});
    }
    for (Utilization& part : run.utilization) {
        part.share = std::min(part.share / run.cycles, 1.0);
    }
    std::ranges::sort(run.utilization, std::greater{}, &Utilization::share);
    return run;
}

} // namespace stagesim::sim::model
