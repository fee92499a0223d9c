#include "sim/machine/fiber.hpp"
#include "sim/machine/work_group.hpp"

// Dispatch for work-groups that may communicate. Each runs as a fiber, one after the other. Several are
// resident at once only while some wait.
namespace stagesim::sim::machine {
namespace {

/// As many wavefronts as a large GPU keeps resident, so that a wait for a later work-group succeeds as it
/// would there.
constexpr std::uint64_t most_resident_wavefronts = 8448;

/// A work-group on its fiber. Both are used again for a later work-group.
class ResidentGroup {
public:
    explicit ResidentGroup(RunningLaunch& running) : group(running), fiber_([this] { run(); }) {}

    /// Runs the work-group until it waits for another work-group, or ends.
    void resume() { fiber_.resume(); }

    WorkGroup group;
    /// Why the work-group is suspended in mid-kernel, if it is.
    std::optional<WorkGroup::Pause> pause;
    bool has_finished = false;

private:
    void run() {
        has_finished = group.run([this](WorkGroup::Pause reason) {
            pause = reason;
            return fiber_.suspend();
        });
        pause.reset();
    }

    /// Declared last so that it is destroyed first: a suspended kernel must unwind while `group` still
    /// exists.
    Fiber fiber_;
};

class SequentialDispatch {
public:
    explicit SequentialDispatch(RunningLaunch& running) : running_(running) {}

    DispatchResult run() {
        while (!is_ended_ && (next_place_ < running_.group_count() || !resident_.empty())) {
            const bool has_admitted = admit();
            if (!run_round() && !has_admitted) {
                resident_.front()->group.tell(Deadlock{});
                is_ended_ = true;
            }
        }
        for (const auto& resident : resident_) {
            resident->group.take_results().deliver(result_.totals);
        }
        result_.finished = !is_ended_;
        return std::move(result_);
    }

private:
    /// Starts more work-groups, doubling their number each time that a round leaves them all waiting.
    bool admit() {
        const std::size_t before = resident_.size();
        const std::size_t wanted = std::max<std::size_t>(has_finished_one_ ? before + 1 : 2 * before, 1);
        // Admit no more groups after much work with none finished, or a deadlock would take too long to
        // report.
        std::uint64_t work = 0;
        for (const auto& resident : resident_) {
            work += resident->group.progress.work;
        }
        if (!has_finished_one_ && work > running_.options.limits.instructions_per_wavefront / 2) {
            return false;
        }
        while (resident_.size() < wanted && next_place_ < running_.group_count() && has_room()) {
            resident_.push_back(spare_ ? std::move(spare_) : std::make_unique<ResidentGroup>(running_));
            resident_.back()->group.begin(next_place_++);
        }
        return resident_.size() > before;
    }

    bool has_room() const {
        return resident_.empty() ||
               resident_.size() * resident_.front()->group.wavefronts.size() < most_resident_wavefronts;
    }

    /// Gives each resident work-group a turn, and returns whether any made progress.
    bool run_round() {
        bool has_moved = false;
        has_finished_one_ = false;
        for (std::size_t position = 0; position < resident_.size() && !is_ended_; ++position) {
            ResidentGroup& resident = *resident_[position];
            // Other work-groups may have changed the memory that this group polls.
            const std::uint64_t changes = ++resident.group.progress.changes;
            resident.resume();
            // The oldest work-group gets half the time, so that an endless loop soon reaches its limit.
            for (std::size_t turn = 1;
                 position == 0 && resident.pause == WorkGroup::Pause::polling && turn < resident_.size();
                 ++turn) {
                resident.resume();
            }
            has_moved = has_moved || resident.pause != WorkGroup::Pause::blocked ||
                        resident.group.progress.changes != changes;
            conclude(resident_[position]);
        }
        std::erase(resident_, nullptr);
        return has_moved;
    }

    void conclude(std::unique_ptr<ResidentGroup>& resident) {
        const bool has_ended = !resident->pause;
        is_ended_ = (has_ended && !resident->has_finished) || !running_.wants(0) ||
                    resident->group.is_asked_to_stop();
        if (!has_ended || !resident->has_finished) {
            return;
        }
        resident->group.take_results().deliver(result_.totals);
        running_.note_done(1);
        spare_ = std::move(resident);
        has_finished_one_ = true;
        if (!is_ended_ && running_.ends_after(++finished_)) {
            result_.groups_run = finished_;
            is_ended_ = true;
        }
    }

    RunningLaunch& running_;
    DispatchResult result_;
    std::uint64_t next_place_ = 0;
    std::uint64_t finished_ = 0;
    std::vector<std::unique_ptr<ResidentGroup>> resident_;
    std::unique_ptr<ResidentGroup> spare_;
    bool has_finished_one_ = false;
    bool is_ended_ = false;
};

} // namespace

DispatchResult dispatch_in_sequence(RunningLaunch& running) {
    return SequentialDispatch(running).run();
}

} // namespace stagesim::sim::machine
