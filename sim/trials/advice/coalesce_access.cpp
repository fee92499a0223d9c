#include "sim/report/wording.hpp"
#include "sim/trials/advice/idea.hpp"

#include <fmt/format.h>

// Scattered accesses to global memory. The cure is another algorithm, so this is only ever a hint.
namespace stagesim::sim::advice {

Ideas coalesce_access(const Situation& situation) {
    constexpr std::uint64_t notable_excess = 4;
    constexpr double notable_waste = 0.5;
    if (!situation.matters({Stall::global_memory, Stall::global_queue, Stall::wait_ack})) {
        return {};
    }
    for (const Instruction* access : flatten(situation.program)) {
        if (!is_plain_load(*access) && !is_plain_store(*access)) {
            continue;
        }
        const Counters line = situation.line(access->location);
        if (line.global_transactions <= notable_excess * line.ideal_global_transactions) {
            continue;
        }
        const std::uint64_t wasted = line.global_transactions - line.ideal_global_transactions;
        if (report::share_of(wasted, situation.profile.total.global_transactions) >= notable_waste) {
            return {{.location = situation.place(access->location),
                     .hint = fmt::format("This line takes {} where {} would do. Let neighbouring work-items "
                                         "take neighbouring addresses, through a local tile if need be.",
                                         report::counted(line.global_transactions, "transaction"),
                                         report::grouped(line.ideal_global_transactions))}};
        }
    }
    return {};
}

} // namespace stagesim::sim::advice
