#include "sim/trials/ack_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::trials {

void add_ack_advice(const checks::CheckedLaunch& launch, checks::Results& results) {
    std::set<std::uint32_t> needed_lines;
    for (const std::uint32_t wait : results.acks_relied_on) {
        needed_lines.insert(launch.line_key(wait));
    }
    checks::FaultLog log(launch);
    for (const std::uint32_t wait : results.synchronizations) {
        if (launch.instructions[wait]->opcode != isa::Opcode::wait_ack ||
            !needed_lines.insert(launch.line_key(wait)).second) {
            continue;
        }
        log.add(findings::Kind::redundant_ack, {wait, "wait"}, [&] {
            return checks::Description{
                {{{wait, "wait"}}},
                {},
                fmt::format("the wait_ack on {} guards nothing in this launch", launch.line_name(wait)),
                "Nothing reads the bytes that it is the first to acknowledge, so it only costs time. That "
                "holds for this launch and these inputs."};
        });
    }
    std::ranges::move(log.sorted(), std::back_inserter(results.faults));
}

} // namespace stagesim::sim::trials
