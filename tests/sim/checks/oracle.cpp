#include "tests/sim/checks/oracle.hpp"

#include "sim/checks/outcome.hpp"
#include "sim/checks/races/access_traits.hpp"
#include "sim/memory/snapshot.hpp"
#include "tests/sim/checks/oracle_state.hpp"

namespace stagesim::checks_test {
namespace {

using namespace oracle;

constexpr unsigned warp_lanes = 32;

/// A copy of an atomic's step, without its operands.
struct AtomicStep final : sim::machine::Step {
    AtomicStep() = default;
    explicit AtomicStep(const Step& step)
        : Step(step), saved_addresses(step.addresses, step.addresses + warp_lanes) {}

    std::uint64_t operand(unsigned /*position*/, unsigned /*lane*/) const override {
        throw std::logic_error("the oracle needs no operand of an atomic");
    }

    std::vector<std::uint64_t> saved_addresses;
};

class Oracle final : public sim::machine::Observer {
public:
    Oracle(const sim::checks::CheckedLaunch& launch, std::set<std::uint64_t> mixing_barriers)
        : mixing_barriers(std::move(mixing_barriers)), launch_(launch), traits_(find_access_traits(launch)) {}

    LinePairs races;
    /// The named barriers at which other wavefronts could have met, and which therefore order none of them.
    std::set<std::uint64_t> mixing_barriers;

    void on_step(const sim::machine::Step& step) override {
        if (isa::info(step.instruction->opcode).family == isa::Family::arithmetic) {
            return;
        }
        if (step.instruction->opcode == Opcode::atomic) {
            // Which lanes write is told by the event that follows.
            atomic_ = AtomicStep(step);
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
            } else if (sim::memory::has_lane(outcome, lane_)) {
                pass_test(mbarrier(0));
            }
        });
    }

    void on_event(std::uint64_t group, const sim::machine::Event& event) override {
        if (std::holds_alternative<sim::machine::GroupFinished>(event)) {
            groups_.erase(group);
        } else if (const auto* const done = std::get_if<sim::machine::AtomicPerformed>(&event)) {
            const bool reads = atomic_.instruction->attributes.operation != isa::Operation::store;
            atomic_.addresses = atomic_.saved_addresses.data();
            for_each_item(atomic_, [&] {
                if (sim::memory::has_lane(done->access.lanes, lane_)) {
                    strong_access(reads, sim::memory::has_lane(done->writers, lane_));
                }
            });
        }
    }

private:
    template <class Body>
    void for_each_item(const sim::machine::Step& step, Body body) {
        step_ = &step;
        group_ = &groups_[step.group];
        group_->items.resize(launch_.range.local.count());
        for (const unsigned lane : sim::memory::EachLane(step.lanes)) {
            lane_ = lane;
            item_ = &group_->items[step.wavefront * warp_lanes + lane];
            if (const auto meeting = std::exchange(item_->meeting, nullptr)) {
                meeting->is_over = true;
                learn(meeting->brought);
                group_->widely_known.add(meeting->brought, meeting->spans_wavefronts ? isa::all_fences : 0);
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

    void learn(const Past& past, std::uint32_t fences = isa::all_fences) {
        item_->past.add(past, fences);
        item_->shared_past.add(past, fences);
    }

    Stretch own_stretch() {
        if (!item_->stretch) {
            item_->stretch = stretches_++;
            item_->past.add(*item_->stretch);
        }
        return *item_->stretch;
    }

    Touch touch(Stretch stretch, bool writes) const {
        return {stretch,      step_->instruction,
                step_->group, step_->wavefront * warp_lanes + lane_,
                writes,       traits_[step_->index].raises_flag};
    }

    bool is_volatile(const Touch& touch) const {
        return launch_.is_cuda() && touch.instruction->attributes.is_volatile;
    }
    static bool is_atomic(const Touch& touch) { return touch.instruction->opcode == Opcode::atomic; }

    static bool scope_holds(const Touch& own, const Touch& other) {
        switch (own.instruction->attributes.scope) {
        case isa::Scope::work_item:
            return own.group == other.group && own.item == other.item;
        case isa::Scope::wavefront:
            return own.group == other.group && own.item / warp_lanes == other.item / warp_lanes;
        // The oracle is given no launch with clusters, so each group is one.
        case isa::Scope::cluster:
        case isa::Scope::work_group:
            return own.group == other.group;
        case isa::Scope::device:
            break;
        }
        return true;
    }

    bool are_morally_strong(const Touch& one, const Touch& other, const Byte& byte) const {
        const auto is_strong = [&](const Touch& touch) {
            return is_atomic(touch) || (byte.is_polled && is_volatile(touch));
        };
        const bool raise_flag = one.raises_flag && other.raises_flag;
        return (raise_flag || (is_strong(one) && is_strong(other))) && scope_holds(one, other) &&
               scope_holds(other, one);
    }

    bool is_ordered(const Touch& earlier, const Touch& later, isa::Space space, const Past& past) const {
        const isa::Instruction& first = *earlier.instruction;
        const isa::Instruction& second = *later.instruction;
        if (space == isa::Space::global &&
            (first.attributes.is_read_only || second.attributes.is_read_only)) {
            return false;
        }
        if (second.opcode == Opcode::bulk_copy && first.opcode != Opcode::bulk_copy && earlier.writes) {
            return (space == isa::Space::local ? past.proxied_local : past.proxied_global)
                .has(earlier.stretch);
        }
        const auto is_of_whole_group = [](const isa::Instruction& copy) {
            return copy.attributes.is_collective && copy.attributes.scope >= isa::Scope::work_group;
        };
        if ((is_of_whole_group(first) || is_of_whole_group(second)) && earlier.group == later.group &&
            group_->items.size() > warp_lanes && !group_->widely_known.in(space).has(earlier.stretch)) {
            return false;
        }
        const bool involves_group_copy = first.attributes.is_collective || second.attributes.is_collective;
        return (involves_group_copy ? item_->shared_past : past).in(space).has(earlier.stretch);
    }

    void visit(std::uint64_t start, std::uint64_t bytes, const Touch& now, const Past& past) {
        const sim::launch::BoundArray* array = launch_.space.find(start);
        if (array == nullptr || isa::offset_of(start) < 0 || isa::offset_of(start) + bytes > array->bytes) {
            return;
        }
        const isa::Space space = array->space;
        if (space != isa::Space::local && space != isa::Space::global) {
            return;
        }
        for (std::uint64_t place = start; place < start + bytes; ++place) {
            Byte& byte = (space == isa::Space::local ? group_->local_bytes : global_bytes_)[place];
            byte.is_polled = byte.is_polled || traits_[step_->index].polls;
            const auto judge = [&](const Touch& earlier) {
                if (!are_morally_strong(earlier, now, byte) && !is_ordered(earlier, now, space, past)) {
                    const std::vector<isa::Location>& places = launch_.program.locations;
                    races.insert(std::minmax(places[earlier.instruction->location].line,
                                             places[now.instruction->location].line));
                }
            };
            std::ranges::for_each(byte.writes, judge);
            std::ranges::for_each(std::span(byte.reads).first(now.writes ? byte.reads.size() : 0), judge);
            (now.writes ? byte.writes : byte.reads).push_back(now);
        }
    }

    std::uint64_t accessed_address() const { return isa::widen_address(step_->addresses[lane_]); }

    void access(bool writes) {
        const Touch now = touch(own_stretch(), writes);
        const unsigned bytes = isa::access_bytes(*step_->instruction);
        if (!is_volatile(now)) {
            visit(accessed_address(), bytes, now, item_->past);
            return;
        }
        Past as_if_fenced = item_->past;
        acquire_by_fence(as_if_fenced, isa::all_fences, isa::Scope::device, true);
        visit(accessed_address(), bytes, now, as_if_fenced);
    }

    /// The scopes in which the instruction synchronises.
    std::vector<isa::Scope> scopes() const {
        std::vector<isa::Scope> all{isa::Scope::wavefront, isa::Scope::work_group, isa::Scope::device};
        std::erase_if(all, [&](isa::Scope scope) { return scope > attributes().scope; });
        return all;
    }

    void read_offers(const std::vector<Offer>& offers, bool acquires) {
        for (const Offer& offer : offers) {
            const bool is_in_scope = offer.scope == isa::Scope::device ||
                                     (offer.group == step_->group && (offer.scope == isa::Scope::work_group ||
                                                                      offer.wavefront == step_->wavefront));
            if (is_in_scope && offer.scope <= attributes().scope) {
                learn(offer.past, acquires ? offer.fences : 0);
                item_->offers_read.push_back(offer);
                item_->past.fences_observed.insert(offer.fences_before.begin(), offer.fences_before.end());
            }
        }
    }

    void make_offers(std::vector<Offer>& offers, isa::Space space) {
        const std::uint32_t own_space = space == isa::Space::local ? isa::local_fence : isa::global_fence;
        const std::uint32_t fences = launch_.is_cuda() ? isa::all_fences : own_space;
        if (isa::releases(attributes().order)) {
            item_->release_heads.push_back({hand_over(), attributes().scope, fences, accessed_address()});
        }
        for (const isa::Scope scope : scopes()) {
            if (scope == isa::Scope::device && space == isa::Space::local) {
                continue;
            }
            Offer offer{scope, step_->group, step_->wavefront, fences};
            for (const ReleaseHead& head : item_->release_heads) {
                if (head.scope >= scope && head.address.value_or(accessed_address()) == accessed_address()) {
                    offer.past.add(head.past,
                                   head.fences == isa::all_fences ? head.fences : head.fences & fences);
                }
            }
            std::ranges::copy_if(item_->past.fences_before,
                                 std::inserter(offer.fences_before, offer.fences_before.end()),
                                 [&](const ScopedFence& fence) { return fence.second == scope; });
            offers.push_back(std::move(offer));
        }
    }

    /// An atomic, or a volatile access in CUDA.
    void strong_access(bool reads, bool writes) {
        const sim::launch::BoundArray* array = launch_.space.find(accessed_address());
        if (array == nullptr) {
            return;
        }
        std::vector<Offer>& offers =
            (array->space == isa::Space::local ? group_->local_offers : global_offers_)[accessed_address()];
        if (reads) {
            read_offers(offers, isa::acquires(attributes().order) && (writes || !attributes().fails_relaxed));
        } else {
            offers.clear();
        }
        access(writes);
        if (writes) {
            make_offers(offers, array->space);
        }
    }

    void load_or_store(bool writes) {
        if (launch_.is_cuda() && attributes().is_volatile) {
            strong_access(!writes, writes);
        } else {
            access(writes);
        }
    }

    void fence() {
        const auto fences = static_cast<std::uint32_t>(operand(0));
        const bool is_in_total_order = attributes().order == isa::Order::sequentially_consistent;
        if (isa::acquires(attributes().order)) {
            acquire_by_fence(item_->past, fences, attributes().scope, is_in_total_order);
        }
        if (is_in_total_order) {
            for (const isa::Scope scope : scopes()) {
                item_->past.fences_before.emplace(ordered_fences_.size(), scope);
            }
            ordered_fences_.emplace_back().add(hand_over(), fences);
        }
        if (isa::releases(attributes().order)) {
            item_->release_heads.push_back({hand_over(), attributes().scope, fences});
        }
    }

    void acquire_by_fence(Past& past, std::uint32_t fences, isa::Scope scope, bool is_in_total_order) const {
        for (const Offer& offer : item_->offers_read) {
            if (offer.scope <= scope) {
                past.add(offer.past, fences == isa::all_fences ? fences : fences & offer.fences);
            }
        }
        for (const auto& [number, within] : past.fences_observed) {
            if (is_in_total_order && within <= scope) {
                past.Accesses::add(ordered_fences_[number], fences);
            }
        }
    }

    bool knows_any(const std::vector<Stretch>& stretches) const {
        return std::ranges::any_of(stretches,
                                   [&](Stretch stretch) { return item_->past.awaited.has(stretch); });
    }

    void pass_test(Mbarrier& state) {
        std::size_t phases = state.completed.size();
        if (phases > 1 && step_->instruction->opcode == Opcode::mbarrier_test_parity) {
            const Phase& between = state.completed[phases - 2];
            const bool knows_arrivals =
                std::ranges::all_of(between.arrivals, [&](Stretch arrival) { return knows_any({arrival}); });
            const bool knows_end = knows_any(between.tests) || knows_any(state.completed.back().tests) ||
                                   (knows_arrivals && !between.has_copies);
            phases -= knows_end ? 0 : 2;
        }
        if (phases == 0) {
            return;
        }
        Phase& phase = state.completed[phases - 1];
        phase.tests.push_back(own_stretch());
        group_->widely_known.add(phase.published);
        if (isa::acquires(attributes().order)) {
            learn(phase.published);
        } else {
            item_->past.awaited.add(phase.published.awaited);
            item_->offers_read.push_back({.scope = isa::Scope::work_group,
                                          .fences = launch_.is_cuda() ? isa::all_fences : isa::local_fence,
                                          .past = phase.published});
        }
    }

    void arrive(Mbarrier& state) {
        std::erase_if(state.announcements, [&](Stretch announcement) { return knows_any({announcement}); });
        state.present.arrivals.push_back(own_stretch());
        state.gathered.add(isa::releases(attributes().order) ? hand_over() : Past{});
        state.gathered.awaited.add(hand_over().awaited);
        for (const ReleaseHead& head : item_->release_heads) {
            if (!head.address && head.scope >= isa::Scope::work_group) {
                state.gathered.add(head.past, head.fences);
            }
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
        group_->barrier->spans_wavefronts = true;
        group_->barrier->brought.add(group_->left_behind, fences);
    }

    void named_barrier(bool waits) {
        const std::uint64_t name = operand(0);
        if (mixing_barriers.contains(name)) {
            meet(group_->warp_barriers[{step_->wavefront, name}], waits ? isa::all_fences : 0);
            return;
        }
        NamedBarrier& state = group_->named_barriers[name];
        for (const auto& [wavefront, arrivals] : state.previous) {
            if (!state.previous.contains(step_->wavefront) && !knows_any(arrivals)) {
                state.unordered_wavefronts.insert(step_->wavefront);
            }
        }
        state.present[step_->wavefront].push_back(own_stretch());
        meet(state.meeting, isa::all_fences);
        state.meeting->spans_wavefronts = true;
        item_->meeting = waits ? state.meeting : nullptr;
        if (++state.meeting->arrivals == (operand(1) != 0 ? operand(1) : group_->items.size())) {
            if (!state.unordered_wavefronts.empty()) {
                mixing_barriers.insert(name);
            }
            state = {.previous = std::move(state.present)};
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
            mbarrier(3).bulk_copies.add(sides);
            mbarrier(3).present.has_copies = true;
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
            [[fallthrough]];
        case Opcode::mbarrier_invalidate:
            visit(address(0), sizeof(std::uint64_t), touch(own_stretch(), true), item_->past);
            return;
        case Opcode::mbarrier_expect:
            if (state.bytes <= 0) {
                state.announcements.push_back(own_stretch());
            }
            state.bytes += count;
            break;
        case Opcode::mbarrier_complete:
            state.bytes -= count;
            break;
        case Opcode::mbarrier_track_copies:
            state.gathered.add(item_->copies);
            state.present.has_copies = true;
            if (count == 0) {
                arrive(state);
            }
            state.pending -= 1 - count;
            break;
        case Opcode::mbarrier_arrive:
        case Opcode::mbarrier_arrive_drop:
            arrive(state);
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
            return load_or_store(false);
        case Opcode::store:
            item_->private_words[step_->addresses[lane_]] = operand(1);
            return load_or_store(true);
        case Opcode::fence:
            return fence();
        case Opcode::fence_proxy_async:
            item_->past.proxied_local.add(attributes().space != isa::Space::global ? hand_over().local
                                                                                   : Stretches());
            item_->past.proxied_global.add(attributes().space != isa::Space::local ? hand_over().global
                                                                                   : Stretches());
            return;
        case Opcode::barrier:
            return barrier(operand(0));
        case Opcode::barrier_count:
            return barrier(isa::all_fences);
        case Opcode::wavefront_barrier:
            return meet(group_->warp_barriers[{step_->wavefront, operand(0)}],
                        step_->instruction->operands.size() > 1 ? operand(1) : isa::all_fences);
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

    const sim::checks::CheckedLaunch& launch_;
    /// Only for which loads poll, which is a matter of the program's text.
    const std::vector<sim::checks::AccessTraits> traits_;
    std::map<std::uint64_t, Group> groups_;
    std::map<std::uint64_t, Byte> global_bytes_;
    std::map<std::uint64_t, std::vector<Offer>> global_offers_;
    /// What lies behind each sequentially consistent fence.
    std::vector<Accesses> ordered_fences_;
    AtomicStep atomic_;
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
    const sim::decoding::Executable executable(program);
    const sim::checks::CheckedLaunch launch(executable, invocation);
    const sim::machine::ExecutionOptions options{.wavefront_width = warp_lanes};
    for (std::set<std::uint64_t> mixing_barriers;;) {
        Oracle oracle(launch, mixing_barriers);
        const sim::memory::Rollback rollback(*invocation.memory);
        if (!sim::checks::observe_launch(executable, invocation, options, {}, oracle).finished) {
            return std::nullopt;
        }
        if (std::exchange(mixing_barriers, oracle.mixing_barriers) == oracle.mixing_barriers) {
            return oracle.races;
        }
    }
}

} // namespace stagesim::checks_test
