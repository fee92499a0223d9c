#include "sim/checks/ack_checker.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

AckChecker::AckChecker(const Subject& subject, FaultLog& log, unsigned wavefront_width)
    : subject_(subject), log_(log), wavefront_width_(wavefront_width) {}

void AckChecker::begin_group(std::uint64_t group) {
    group_ = group;
    epoch_ = 1;
    waits_.assign(subject_.invocation.launch.local.count() / wavefront_width_ + 1, {});
    blocks_.clear();
}

void AckChecker::barrier() {
    ++epoch_;
    for (Waits& waits : waits_) {
        waits.before_last_barrier = waits.instructions.size();
    }
}

void AckChecker::wait_ack(std::uint32_t instruction, std::uint32_t first_item) {
    waits_of(first_item).instructions.push_back(instruction);
}

AckChecker::WrittenByte& AckChecker::byte_at(std::uint64_t address) {
    return blocks_[address / block_bytes][address % block_bytes];
}

void AckChecker::write(const Access& access, const Region& region) {
    const auto wait = static_cast<std::uint32_t>(waits_of(access.first_item).instructions.size());
    for (const unsigned lane : EachLane(access.lanes)) {
        for (std::uint64_t offset = access.offsets[lane]; offset < access.offsets[lane] + access.bytes;
             ++offset) {
            WrittenByte& byte = byte_at(isa::base_address(access.array) + offset);
            const bool is_pending = byte.epoch != 0 && byte.wait == waits_of(byte.item).instructions.size();
            byte = {epoch_, wait, access.instruction, static_cast<std::uint16_t>(access.first_item + lane),
                    is_pending ? byte.stale : region.data[offset]};
        }
    }
}

bool AckChecker::read(const Access& access, unsigned lane, std::span<std::byte> bytes) {
    const Waits& own_waits = waits_of(access.first_item);
    bool is_reported = false;
    for (std::size_t position = 0; position < bytes.size(); ++position) {
        const WrittenByte& written =
            byte_at(isa::base_address(access.array) + access.offsets[lane] + position);
        const Waits& waits = waits_of(written.item);
        const bool is_own = &waits == &own_waits;
        // With no barrier since another wavefront's write, the fault is a race, and no ack would mend it.
        if (written.epoch == 0 || (!is_own && written.epoch == epoch_)) {
            continue;
        }
        // Another wavefront's wait counts only if a barrier has put it before this read.
        if (written.wait < (is_own ? waits.instructions.size() : waits.before_last_barrier)) {
            relied_on_.insert(waits.instructions[written.wait]);
            continue;
        }
        bytes[position] = written.stale;
        if (!is_reported) {
            report(access, lane, written);
            is_reported = true;
        }
    }
    return is_reported;
}

void AckChecker::report(const Access& access, unsigned lane, const WrittenByte& written) {
    log_.add(Kind::ack_hazard, {written.instruction, "write"}, {access.instruction, "read"}, [&] {
        const std::uint32_t reader = access.first_item + lane;
        const bool is_same_wavefront = reader / wavefront_width_ == written.item / wavefront_width_;
        return Description{
            fmt::format("{} reads {} on line {} before the write by {} on line {} is acknowledged, and gets "
                        "the stale value",
                        subject_.item_name(group_, reader),
                        subject_.element_name(isa::base_address(access.array) + access.offsets[lane]),
                        subject_.line(access.instruction), subject_.item_name(written.item),
                        subject_.line(written.instruction)),
            is_same_wavefront
                ? "Loads and stores take different paths to memory, so a read can overtake a write. Put "
                  "wait_ack() between them; a barrier acknowledges nothing."
                : "The writing wavefront must call wait_ack() before the barrier; a barrier acknowledges "
                  "nothing, and a wait after it comes too late for other wavefronts."};
    });
}

} // namespace stagesim::sim::checks
