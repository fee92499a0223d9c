#include "sim/checks/acknowledgements.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

void AcknowledgementChecker::on(const StaleRead& event) {
    const AddressUse& read = event.read;
    const Site write_site{event.write_instruction, "write"};
    const Site read_site{read.instruction, "read"};
    log_.add(Kind::ack_hazard, write_site, read_site, [&] {
        const bool is_same_wavefront = &group_.wavefront_of(read.actor) == &group_.wavefront_of(event.writer);
        return Description{
            {earlier(write_site, event.writer), acting(read_site, read.actor)},
            read.address,
            fmt::format("{} reads {} on {} before the write by {} on {} is acknowledged, and gets "
                        "the stale value",
                        name_of(read.actor), launch_.element_name(read.address),
                        launch_.line_name(read.instruction), item_name(event.writer),
                        launch_.line_name(event.write_instruction)),
            is_same_wavefront
                ? "Loads and stores take different paths to memory, so a read can overtake a write. Put "
                  "wait_ack() between them; a barrier acknowledges nothing."
                : "The writing wavefront must call wait_ack() before the barrier; a barrier acknowledges "
                  "nothing, and a wait after it comes too late for other wavefronts."};
    });
}

void AcknowledgementChecker::on(const QueueAwaited& event) {
    if (actors::is_write_queue(event.wait.queue)) {
        context_.gathered.synchronizations.insert(event.wait.instruction);
    }
}

void AcknowledgementChecker::on(const AcknowledgementUsed& event) {
    context_.gathered.acks_relied_on.insert(event.instruction);
}

} // namespace stagesim::sim::checks
