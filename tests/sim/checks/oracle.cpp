#include "tests/sim/checks/oracle.hpp"

#include "sim/checks/outcome.hpp"
#include "sim/memory/lanes.hpp"
#include "sim/memory/snapshot.hpp"

#include <boost/dynamic_bitset.hpp>

#include <map>
#include <memory>
#include <utility>

namespace stagesim::checks_test {
namespace {

constexpr unsigned warp_lanes = 32;

/// A stretch is what one work-item does between two of its synchronisations, or one side of one copy.
using Stretch = std::size_t;

class Stretches {
public:
    bool has(Stretch stretch) const { return stretch < bits_.size() && bits_[stretch]; }
    void add(Stretch stretch) {
        bits_.resize(std::max(bits_.size(), stretch + 1));
        bits_.set(stretch);
    }
    void add(Stretches other) {
        level(other);
        bits_ |= other.bits_;
    }
    void keep_only(Stretches other) {
        level(other);
        bits_ &= other.bits_;
    }

private:
    void level(Stretches& other) {
        bits_.resize(std::max(bits_.size(), other.bits_.size()));
        other.bits_.resize(bits_.size());
    }

    boost::dynamic_bitset<> bits_;
};

/// The stretches that happen before some point, as far as each kind of memory goes.
struct Past {
    Stretches local;
    Stretches global;
    /// Those that a proxy fence has made visible to bulk copies.
    Stretches proxied;

    void add(const Past& other, std::uint32_t fences = isa::all_fences) {
        if ((fences & isa::local_fence) != 0) {
            local.add(other.local);
            proxied.add(other.proxied);
        }
        if ((fences & isa::global_fence) != 0) {
            global.add(other.global);
        }
    }
    void add(Stretch stretch) {
        local.add(stretch);
        global.add(stretch);
    }
};

/// Work-items that wait for each other. Each learns what all brought when it goes on.
struct Meeting {
    Past brought;
    std::uint64_t arrivals = 0;
    bool is_over = false;
};

struct Item {
    Past past;
    std::optional<Stretch> stretch;
    std::shared_ptr<Meeting> meeting;

    /// What its last release fence covered, and what its relaxed atomics have read, by scope.
    Past fenced_for_group;
    Past fenced_for_device;
    Past seen_in_group;
    Past seen_in_device;

    /// All its copies so far, and as they stood at each commit.
    Past copies;
    Past bulk_reads;
    Past bulk_copies;
    std::vector<Past> commits;
    std::vector<Past> bulk_read_commits;
    std::vector<Past> bulk_commits;
    /// What it stored in private memory: lists of events are found here.
    std::map<std::uint64_t, std::uint64_t> private_words;
};

struct Mbarrier {
    std::int64_t expected = 0;
    std::int64_t pending = 0;
    std::int64_t bytes = 0;
    Past gathered;
    Past published;

    void settle() {
        if (pending == 0 && bytes == 0) {
            pending = expected;
            published = gathered;
        }
    }
};

struct Touch {
    Stretch stretch = 0;
    unsigned line = 0;
    std::uint64_t group = 0;
    bool writes = false;
    bool is_copy = false;
    /// Empty unless it is atomic.
    std::optional<isa::Scope> scope;
};

struct Byte {
    std::vector<Touch> reads;
    std::vector<Touch> writes;
};

struct Group {
    std::vector<Item> items;
    Past left_behind;
    std::shared_ptr<Meeting> barrier;
    std::map<std::pair<unsigned, std::uint64_t>, std::shared_ptr<Meeting>> warp_barriers;
    std::map<std::uint64_t, std::shared_ptr<Meeting>> named_barriers;
    std::map<std::uint64_t, Mbarrier> mbarriers;
    std::map<std::uint64_t, Past> events;
    std::map<std::uint64_t, Past> released;
    std::map<std::uint64_t, Byte> local_bytes;
};

class Oracle final : public sim::machine::Observer {
public:
    Oracle(const isa::Program& program, const sim::launch::Invocation& invocation)
        : program_(program), invocation_(invocation), addresses_(program, invocation) {}

    LinePairs races;

    void on_step(const sim::machine::Step& step) override {
        if (isa::info(step.instruction->opcode).family == isa::Family::arithmetic) {
            return;
        }
        for_each_item(step, [&] { execute(); });
    }

    void on_outcome(const sim::machine::Step& step, std::uint64_t outcome) override {
        for_each_item(step, [&] {
            if (step.instruction->opcode == Opcode::group_copy) {
                if (item_ == group_->items.data()) {
                    start_group_copy(outcome);
                }
            } else if (sim::memory::has_lane(outcome, lane_) && isa::acquires(attributes().order)) {
                item_->past.add(mbarrier(0).published);
            }
        });
    }

    void on_event(std::uint64_t group, const sim::machine::Event& event) override {
        if (std::holds_alternative<sim::machine::GroupFinished>(event)) {
            groups_.erase(group);
        }
    }

private:
    template <class Body>
    void for_each_item(const sim::machine::Step& step, Body body) {
        step_ = &step;
        group_ = &groups_[step.group];
        group_->items.resize(invocation_.launch.local.count());
        for (const unsigned lane : sim::memory::EachLane(step.lanes)) {
            lane_ = lane;
            item_ = &group_->items[step.wavefront * warp_lanes + lane];
            if (const auto meeting = std::exchange(item_->meeting, nullptr)) {
                meeting->is_over = true;
                item_->past.add(meeting->brought);
            }
            body();
        }
    }

    const isa::Attributes& attributes() const { return step_->instruction->attributes; }
    std::uint64_t operand(unsigned position) const {
        return position < step_->instruction->operands.size() ? step_->operand(position, lane_) : 0;
    }
    std::uint64_t address(unsigned position) const { return isa::widen_address(operand(position)); }
    Mbarrier& mbarrier(unsigned position) { return group_->mbarriers[address(position)]; }

    /// Whatever the work-item does from now on is not part of what it hands over.
    const Past& hand_over() {
        item_->stretch.reset();
        return item_->past;
    }

    Touch touch(Stretch stretch, bool writes) const {
        return {stretch, program_.locations[step_->instruction->location].line, step_->group, writes};
    }

    void judge(const Touch& earlier, const Touch& later, const Stretches& before) {
        const bool are_both_atomic = earlier.scope && later.scope &&
                                     (earlier.group == later.group || (earlier.scope == isa::Scope::device &&
                                                                       later.scope == isa::Scope::device));
        if (!are_both_atomic && !before.has(earlier.stretch)) {
            races.insert(std::minmax(earlier.line, later.line));
        }
    }

    void visit(std::uint64_t start, std::uint64_t bytes, const Touch& now, const Past& past) {
        const sim::launch::BoundArray* array = addresses_.find(start);
        if (array == nullptr || isa::offset_of(start) < 0 || isa::offset_of(start) + bytes > array->bytes) {
            return;
        }
        const isa::Space space = array->space;
        if (space != isa::Space::local && space != isa::Space::global) {
            return;
        }
        const bool is_bulk_read = step_->instruction->opcode == Opcode::bulk_copy && !now.writes;
        const Stretches& before = space == isa::Space::local ? past.local : past.global;
        for (std::uint64_t place = start; place < start + bytes; ++place) {
            Byte& byte = (space == isa::Space::local ? group_->local_bytes : global_bytes_)[place];
            for (const Touch& write : byte.writes) {
                judge(write, now, is_bulk_read && !write.is_copy ? past.proxied : before);
            }
            for (std::size_t read = 0; now.writes && read < byte.reads.size(); ++read) {
                judge(byte.reads[read], now, before);
            }
            (now.writes ? byte.writes : byte.reads).push_back(now);
        }
    }

    void access(bool writes, std::optional<isa::Scope> scope = {}) {
        if (!item_->stretch) {
            item_->stretch = stretches_++;
            item_->past.add(*item_->stretch);
        }
        Touch now = touch(*item_->stretch, writes);
        now.scope = scope;
        visit(isa::widen_address(step_->addresses[lane_]), isa::access_bytes(*step_->instruction), now,
              item_->past);
    }

    void atomic() {
        const isa::Attributes& how = attributes();
        const bool is_device_wide = how.scope == isa::Scope::device;
        Past nowhere;
        Past& in_group = group_->released[isa::widen_address(step_->addresses[lane_])];
        Past& in_device = is_device_wide && how.space != isa::Space::local
                              ? released_in_device_[isa::widen_address(step_->addresses[lane_])]
                              : nowhere;
        if (how.operation == isa::Operation::store) {
            in_group = in_device = {};
        }
        (isa::acquires(how.order) ? item_->past : item_->seen_in_group).add(in_group);
        (isa::acquires(how.order) ? item_->past : item_->seen_in_device).add(in_device);
        access(how.operation != isa::Operation::load, how.scope);
        if (how.operation != isa::Operation::load) {
            in_group.add(isa::releases(how.order) ? hand_over() : item_->fenced_for_group);
            in_device.add(isa::releases(how.order) ? hand_over() : item_->fenced_for_device);
        }
    }

    void fence() {
        const auto fences = static_cast<std::uint32_t>(operand(0));
        const std::uint32_t device_fences = attributes().scope == isa::Scope::device ? fences : 0;
        if (isa::acquires(attributes().order)) {
            item_->past.add(item_->seen_in_group, fences);
            item_->past.add(item_->seen_in_device, device_fences);
        }
        if (isa::releases(attributes().order)) {
            item_->fenced_for_group.add(hand_over(), fences);
            item_->fenced_for_device.add(hand_over(), device_fences);
        }
    }

    void meet(std::shared_ptr<Meeting>& meeting, std::uint32_t fences) {
        if (!meeting || meeting->is_over) {
            meeting = std::make_shared<Meeting>();
        }
        meeting->brought.add(hand_over(), fences);
        item_->meeting = meeting;
    }

    void barrier(std::uint32_t fences) {
        meet(group_->barrier, fences);
        group_->barrier->brought.add(group_->left_behind, fences);
    }

    void named_barrier(bool waits) {
        std::shared_ptr<Meeting>& meeting = group_->named_barriers[operand(0)];
        meet(meeting, isa::all_fences);
        item_->meeting = waits ? meeting : nullptr;
        if (++meeting->arrivals == (operand(1) != 0 ? operand(1) : group_->items.size())) {
            meeting = nullptr;
        }
    }

    Stretch copy_side(std::uint64_t start, std::uint64_t bytes, bool writes, const Past& past,
                      std::uint64_t count = 1, std::uint64_t stride = 0) {
        Touch now = touch(stretches_++, writes);
        now.is_copy = true;
        for (std::uint64_t piece = 0; piece < count; ++piece) {
            visit(start + piece * stride * bytes, bytes, now, past);
        }
        return now.stretch;
    }

    /// Any work-item may be the first to start the copy, so it follows only what all of them know.
    void start_group_copy(std::uint64_t event) {
        Past common = item_->past;
        for (const Item& item : group_->items) {
            common.local.keep_only(item.past.local);
            common.global.keep_only(item.past.global);
        }
        const std::uint64_t bytes = attributes().element_bytes;
        group_->events[event].add(copy_side(address(1), bytes, false, common, operand(2), operand(4)));
        group_->events[event].add(copy_side(address(0), bytes, true, common, operand(2), operand(3)));
    }

    void start_bulk_copy() {
        Past sides;
        sides.add(copy_side(address(1), operand(2), false, item_->past));
        const Past read = sides;
        sides.add(copy_side(address(0), operand(2), true, item_->past));
        if (step_->instruction->operands.size() > 3) {
            mbarrier(3).gathered.add(sides);
            mbarrier(3).bytes -= static_cast<std::int64_t>(operand(2));
            mbarrier(3).settle();
        } else {
            item_->bulk_reads.add(read);
            item_->bulk_copies.add(sides);
        }
    }

    void wait_for(const std::vector<Past>& commits) {
        if (commits.size() > operand(0)) {
            item_->past.add(commits[commits.size() - 1 - operand(0)]);
        }
    }

    void execute_copy(Opcode opcode) {
        switch (opcode) {
        case Opcode::wait_events:
            for (unsigned position = 0; position < step_->instruction->operands.size(); ++position) {
                item_->past.add(group_->events[operand(position)]);
            }
            break;
        case Opcode::wait_event_list:
            for (std::uint64_t index = 0; index < operand(0); ++index) {
                item_->past.add(group_->events[item_->private_words[operand(1) + index * sizeof index]]);
            }
            break;
        case Opcode::copy_async:
            item_->copies.add(copy_side(address(1), operand(2), false, item_->past));
            item_->copies.add(copy_side(address(0), attributes().element_bytes, true, item_->past));
            break;
        case Opcode::copy_commit:
            item_->commits.push_back(item_->copies);
            break;
        case Opcode::copy_wait:
            wait_for(item_->commits);
            break;
        case Opcode::bulk_copy:
            start_bulk_copy();
            break;
        case Opcode::bulk_commit:
            item_->bulk_read_commits.push_back(item_->bulk_reads);
            item_->bulk_commits.push_back(item_->bulk_copies);
            break;
        case Opcode::bulk_wait:
            wait_for(item_->bulk_commits);
            break;
        case Opcode::bulk_wait_read:
            wait_for(item_->bulk_read_commits);
            break;
        default:
            break;
        }
    }

    void execute_mbarrier(Opcode opcode) {
        Mbarrier& state = mbarrier(0);
        const auto count = static_cast<std::int64_t>(operand(1));
        switch (opcode) {
        case Opcode::mbarrier_init:
            state = {count, count};
            return;
        case Opcode::mbarrier_expect:
            state.bytes += count;
            break;
        case Opcode::mbarrier_complete:
            state.bytes -= count;
            break;
        case Opcode::mbarrier_track_copies:
            state.gathered.add(item_->copies);
            state.pending -= 1 - count;
            break;
        case Opcode::mbarrier_arrive:
        case Opcode::mbarrier_arrive_drop:
            state.gathered.add(isa::releases(attributes().order) ? hand_over() : Past{});
            state.expected -= opcode == Opcode::mbarrier_arrive_drop ? count : 0;
            state.bytes += static_cast<std::int64_t>(operand(2));
            state.pending -= count;
            break;
        default:
            return;
        }
        state.settle();
    }

    void execute() {
        switch (const Opcode opcode = step_->instruction->opcode) {
        case Opcode::load:
            return access(false);
        case Opcode::store:
            item_->private_words[step_->addresses[lane_]] = operand(1);
            return access(true);
        case Opcode::atomic:
            return atomic();
        case Opcode::fence:
            return fence();
        case Opcode::fence_proxy_async:
            item_->past.proxied.add(hand_over().local);
            return;
        case Opcode::barrier:
            return barrier(operand(0));
        case Opcode::barrier_count:
            return barrier(isa::all_fences);
        case Opcode::wavefront_barrier:
            return meet(group_->warp_barriers[{step_->wavefront, operand(0)}], isa::all_fences);
        case Opcode::named_barrier_sync:
        case Opcode::named_barrier_arrive:
            return named_barrier(opcode == Opcode::named_barrier_sync);
        case Opcode::exit:
            return group_->left_behind.add(hand_over());
        default:
            if (isa::info(opcode).unit == isa::Unit::copy) {
                execute_copy(opcode);
            } else if (isa::info(opcode).unit == isa::Unit::mbarrier) {
                execute_mbarrier(opcode);
            }
        }
    }

    const isa::Program& program_;
    const sim::launch::Invocation& invocation_;
    const sim::launch::AddressSpace addresses_;
    std::map<std::uint64_t, Group> groups_;
    std::map<std::uint64_t, Byte> global_bytes_;
    std::map<std::uint64_t, Past> released_in_device_;
    Stretch stretches_ = 0;

    // The work-item whose step is being followed.
    const sim::machine::Step* step_ = nullptr;
    Group* group_ = nullptr;
    Item* item_ = nullptr;
    unsigned lane_ = 0;
};

} // namespace

std::optional<LinePairs> races_by_oracle(const isa::Program& program,
                                         const sim::launch::Invocation& invocation) {
    Oracle oracle(program, invocation);
    const sim::machine::ExecutionOptions options{.wavefront_width = warp_lanes};
    const sim::memory::Rollback rollback(*invocation.memory);
    if (!sim::checks::observe_launch(program, invocation, options, {}, oracle).finished) {
        return std::nullopt;
    }
    return oracle.races;
}

} // namespace stagesim::checks_test
