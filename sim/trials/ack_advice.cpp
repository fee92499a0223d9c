#include "sim/trials/ack_advice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::trials {

void add_ack_advice(const checks::Subject& subject, machine::Run& run) {
    std::set<std::uint32_t> needed_lines;
    for (const std::uint32_t wait : run.acks_relied_on) {
        needed_lines.insert(subject.line_key(wait));
    }
    checks::FaultLog log(subject);
    for (const std::uint32_t wait : run.synchronizations) {
        if (subject.instructions[wait]->opcode != isa::Opcode::wait_ack ||
            !needed_lines.insert(subject.line_key(wait)).second) {
            continue;
        }
        log.add(checks::Kind::redundant_ack, {wait, "wait"}, [&] {
            return checks::Description{
                fmt::format("the wait_ack on line {} guards nothing in this launch", subject.line(wait)),
                "Nothing reads the bytes that it is the first to acknowledge, so it only costs time. That "
                "holds for this launch and these inputs."};
        });
    }
    std::ranges::move(log.sorted(), std::back_inserter(run.faults));
}

} // namespace stagesim::sim::trials
