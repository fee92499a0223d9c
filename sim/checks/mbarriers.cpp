#include "sim/checks/mbarriers.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {
namespace {

constexpr std::string_view init_rule =
    "Let one thread initialise an mbarrier, once, and put a barrier between that and "
    "its first use. Invalidate it before its memory serves anything else.";
constexpr std::string_view invalidation_rule = "Put a barrier between all uses of an mbarrier and its "
                                               "invalidation. A wait shows that the others have arrived, "
                                               "not that they have stopped waiting.";
constexpr std::string_view count_rule =
    "An mbarrier expects 1 to 2^20 - 1 arrivals in a phase, and no more may come; "
    "its count of bytes must stay below 2^20.";

} // namespace

MbarrierChecker::MbarrierChecker(CheckerContext& context)
    : Checker(context),
      invalidates_(std::ranges::count(launch_.instructions, isa::Opcode::mbarrier_invalidate,
                                      &isa::Instruction::opcode) > 0) {}

MbarrierChecker::PastCall MbarrierChecker::record(const MbarrierCall& call, std::string_view role) const {
    return {{call.instruction, role}, context_.ordering.now(call.item)};
}

void MbarrierChecker::on(const GroupStarted& /*event*/) {
    live_.clear();
    invalidations_.clear();
}

void MbarrierChecker::on(const MbarrierInitialized& event) {
    live_[event.call.address] = {record(event.call, "init")};
}

void MbarrierChecker::on(const MbarrierInvalidated& event) {
    const MbarrierCall& call = event.call;
    for (const auto& [user, use] : live_.at(call.address).last_uses) {
        if (!context_.ordering.knows(call.item, View::local, use.moment)) {
            report(call,
                   fmt::format("and invalidates it while {} may still use it",
                               launch_.actor_name(user.first, user.second)),
                   invalidation_rule, &use);
        }
    }
    live_.erase(call.address);
    invalidations_[call.address] = record(call, "invalidation");
}

void MbarrierChecker::on(const MbarrierUsed& event) {
    const MbarrierCall& call = event.call;
    if (context_.shadow == nullptr) {
        return;
    }
    Lifetime& lifetime = at_owner(*this, call.peer).live_.at(call.address);
    if (!context_.ordering.knows(call.item, View::local, lifetime.initialization.moment)) {
        report(call, "with nothing to order that after its initialisation", init_rule,
               &lifetime.initialization);
    }
    if (invalidates_) {
        lifetime.last_uses[{group_.number(), call.item}] = record(call, "use");
    }
}

void MbarrierChecker::on(const MbarrierMisuse& event) {
    using enum MbarrierMisuse::Problem;
    const MbarrierCall& call = event.call;
    const MbarrierChecker& owner = at_owner(*this, call.peer);
    switch (event.problem) {
    case of_peer:
        return report(call, "in another block",
                      "A block can only arrive at another's mbarrier, and count bytes there. Wait on an "
                      "mbarrier of its own.");
    case not_local:
        return report(call, "outside shared memory", "An mbarrier must lie in shared memory.");
    case not_initialized:
        if (const auto ended = owner.invalidations_.find(call.address); ended != owner.invalidations_.end()) {
            return report(call, "after it was invalidated", invalidation_rule, &ended->second);
        }
        return report(call, "before it is initialised", init_rule);
    case initialized_again:
        return report(call, "and initialises it again, without invalidating it", init_rule,
                      &owner.live_.at(call.address).initialization);
    case expected_count:
        return report(call, fmt::format("for {} arrivals", event.value), count_rule);
    case pending_bytes:
        return report(call, fmt::format("with {} bytes pending", event.value), count_rule,
                      &owner.live_.at(call.address).initialization);
    case arrival_count:
        return report(
            call,
            fmt::format("and counts {} arrivals where {} are pending", event.value, event.pending_arrivals),
            count_rule, &owner.live_.at(call.address).initialization);
    }
}

void MbarrierChecker::report(const MbarrierCall& call, std::string_view problem, std::string_view rule,
                             const PastCall* other) {
    const Site use{call.instruction, "use"};
    const Site first = other != nullptr ? other->site : use;
    log_.add(Kind::mbarrier_misuse, first, use, [&] {
        Description description{{acting(use, call.item)},
                                call.address,
                                fmt::format("{} uses {} as an mbarrier {}", name_of(call.item),
                                            launch_.element_name(call.address), problem),
                                std::string(rule)};
        if (other != nullptr) {
            description.parties.insert(description.parties.begin(),
                                       {first, other->moment.group, other->moment.actor});
        }
        return description;
    });
}

const MbarrierChecker::Live::value_type* MbarrierChecker::first_within(isa::ArrayId array, ByteRange range,
                                                                       Peer peer) {
    const Live& live = at_owner(*this, peer).live_;
    if (live.empty()) {
        return nullptr;
    }
    const std::uint64_t base = launch_.space[array].base;
    const auto entry = live.upper_bound(base + range.begin - Mbarriers::object_bytes);
    return entry != live.end() && entry->first < base + range.end ? &*entry : nullptr;
}

void MbarrierChecker::check_plain_access(Site site, Actor actor, isa::ArrayId array, ByteRange range,
                                         Peer peer) {
    const Live::value_type* const entry = first_within(array, range, peer);
    if (entry == nullptr) {
        return;
    }
    const Site init = entry->second.initialization.site;
    log_.add(Kind::mbarrier_misuse, init, site, [&] {
        return Description{{earlier(init, entry->second.initialization.moment.actor), acting(site, actor)},
                           entry->first,
                           fmt::format("{} {}s {}, which is an mbarrier", name_of(actor), site.role,
                                       launch_.element_name(entry->first)),
                           std::string(init_rule)};
    });
}

void MbarrierChecker::on(const MemoryAccess& event) {
    const Access& access = event.access;
    if (first_within(access.array, access.hull, access.peer) == nullptr) {
        return;
    }
    for (const unsigned lane : EachLane(access.lanes)) {
        check_plain_access({access.instruction, writes(access.use) ? "write" : "read"},
                           access.first_item + lane, access.array,
                           {access.offsets[lane], access.offsets[lane] + access.bytes}, access.peer);
    }
}

void MbarrierChecker::on(const OperationStarted& event) {
    const Operation& operation = event.operation;
    for (const Pieces& run : operation.destination.footprint) {
        if (operation.is_copy() && !run.is_empty()) {
            check_plain_access({operation.instruction, "write"}, operation.starter, run.array, run.hull(),
                               run.peer);
        }
    }
}

} // namespace stagesim::sim::checks
