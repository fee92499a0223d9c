#include "sim/timing/model/chip.hpp"

namespace stagesim::sim::model {
namespace {

/// Letting one unit run ahead keeps its state in the host's cache. It pauses this often to check for a stop
/// request.
constexpr Cycle longest_run_ahead = 4096;

} // namespace

Chip::Chip(const trace::TimedLaunch& launch, const ChipShare& share, trace::Ledger& ledger,
           const Monitor* monitor)
    : device_(launch.device), share_(share), monitor_(monitor),
      memory_(device_, share, launch.timed.needs_slow_path),
      place_count_(std::size_t{share.compute_units} * launch.unit_groups), free_times_(share.compute_units),
      events_(2 * std::bit_ceil(share.compute_units)) {
    for (unsigned unit = 0; unit < share.compute_units; ++unit) {
        units_.emplace_back(launch, memory_, ledger, unit == 0 && ledger.timeline_room != 0);
    }
    for (; next_order_ < place_count_; ++next_order_) {
        add_place({0, next_order_, static_cast<unsigned>(next_order_ % share.compute_units)});
    }
}

void Chip::submit(trace::GroupTrace group) {
    const auto start_time = [&] {
        return std::max({places_.top().free_at, static_cast<Cycle>(dispatcher_.free_at()), now_});
    };
    while (places_.empty() || events_[1].time < start_time()) {
        if (is_stopped()) {
            return;
        }
        handle_next_event();
    }
    const Place place = places_.top();
    now_ = start_time();
    places_.pop();
    free_times_[place.unit].erase(free_times_[place.unit].begin());
    dispatcher_.book(static_cast<double>(now_),
                     std::max(device_.launch_group_interval, static_cast<double>(group.wavefronts.size()) *
                                                                 device_.launch_dispatch_interval) /
                         share_.bandwidth);
    const Start before = starts_.empty() ? Start{} : starts_.back();
    starts_.push_back({now_, before.work_started + group.work, before.work_ended + place.work});
    work_left_out_ = group.work_left_out;
    units_[place.unit].start(std::move(group), now_);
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
    for (const ComputeUnit::EndedGroup& group : std::span(ended_).subspan(noted_ends_)) {
        add_place({group.time + device_.launch_group_latency, next_order_++, unit, group.work});
        last_end_ = std::max(last_end_, group.time);
    }
    noted_ends_ = ended_.size();
    std::size_t node = events_.size() / 2 + unit;
    events_[node] = {units_[unit].next_event(), unit};
    for (node /= 2; node > 0; node /= 2) {
        events_[node] = events_[2 * node + (events_[2 * node + 1].time < events_[2 * node].time ? 1 : 0)];
    }
}

double Chip::steady_cycles_per_work() const {
    // Measure over whole rounds of work-groups, so that groups in lockstep cause no error. Skip the first,
    // cold round.
    const std::size_t rounds = starts_.empty() ? 0 : (starts_.size() - 1) / place_count_;
    if (rounds < 2) {
        return 0;
    }
    const Start& first = starts_[starts_.size() - 1 - (rounds - 1) * place_count_];
    const Start& last = starts_.back();
    // The groups that are running count as half done.
    const auto progress = [](const Start& start) {
        return static_cast<double>(start.work_started + start.work_ended) / 2;
    };
    return static_cast<double>(last.time - first.time) / std::max(progress(last) - progress(first), 1.0);
}

double Chip::end_of_all_work() const {
    const double rate = steady_cycles_per_work();
    double end = std::max(
        memory_.quiet_at() > static_cast<double>(last_end_) ? memory_.quiet_at() + rate * work_left_out_ : 0,
        1.0);
    // Untimed work that comes after a long group runs alongside that group, and does not delay it.
    for (const ComputeUnit::EndedGroup& group : ended_) {
        end = std::max(end, static_cast<double>(group.time) + rate * group.work_left_out);
    }
    return end;
}

ChipRun Chip::finish() {
    has_all_groups_ = true;
    while (places_.size() < place_count_ && !is_stopped()) {
        handle_next_event();
    }
    const double timed_cycles = std::max({static_cast<double>(last_end_), memory_.quiet_at(), 1.0});
    ChipRun run{end_of_all_work()};
    run.dram_read_bytes = memory_.read_bytes();
    run.dram_written_bytes = memory_.written_bytes();

    double active = 0;
    double issue = 0;
    double load_store = 0;
    for (const ComputeUnit& unit : units_) {
        active += static_cast<double>(unit.active_cycles());
        run.mean_resident_wavefronts += static_cast<double>(unit.resident_cycles());
        issue += unit.issue_cycles() / static_cast<double>(units_.size());
        load_store += unit.load_store_cycles() / static_cast<double>(units_.size());
    }
    run.mean_resident_wavefronts /= std::max(active, 1.0);
    run.utilization = {{"issue", issue},
                       {"load_store", load_store},
                       {"l2", memory_.l2_busy_cycles()},
                       {"dram", memory_.dram_busy_cycles()},
                       {"dispatch", dispatcher_.busy_cycles()}};
    for (Utilization& part : run.utilization) {
        part.share = std::min(part.share / timed_cycles, 1.0);
    }
    std::ranges::sort(run.utilization, std::greater{}, &Utilization::share);
    return run;
}

} // namespace stagesim::sim::model
