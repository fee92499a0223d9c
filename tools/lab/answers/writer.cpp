#include "tools/lab/answers/writer.hpp"

#include <fmt/format.h>

namespace stagesim::tools::answers {
namespace {

std::string coordinates(std::uint64_t linear, const Extent& extent, const Extent& whole) {
    const std::uint64_t x = linear % extent.x;
    const std::uint64_t y = linear / extent.x % extent.y;
    if (whole.z > 1) {
        return fmt::format("({}, {}, {})", x, y, linear / extent.x / extent.y);
    }
    return whole.y > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

/// Whether this lane's part in the step writes the address.
bool writes(const sim::machine::Step& step, unsigned lane, std::uint64_t address) {
    const isa::Instruction& instruction = *step.instruction;
    switch (instruction.opcode) {
    case isa::Opcode::store:
    case isa::Opcode::atomic:
        return instruction.attributes.operation != isa::Operation::load &&
               address - step.addresses[lane] < isa::access_bytes(instruction);
    case isa::Opcode::bulk_copy:
        return address - step.operand(0, lane) < step.operand(2, lane);
    case isa::Opcode::group_copy: {
        const std::uint64_t element =
            (address - step.operand(0, lane)) / std::max(instruction.attributes.element_bytes, 1U);
        const std::uint64_t stride = std::max<std::uint64_t>(step.operand(3, lane), 1);
        return element % stride == 0 && element / stride < step.operand(2, lane);
    }
    default:
        return false;
    }
}

class WriteWatcher final : public sim::machine::Observer {
public:
    struct Write {
        std::uint64_t group = 0;
        std::uint64_t item = 0;
        const isa::Instruction* instruction = nullptr;
    };

    WriteWatcher(std::uint64_t address, unsigned width) : address_(address), width_(width) {}

    void on_step(const sim::machine::Step& step) override {
        for (std::uint64_t lanes = step.lanes; lanes != 0; lanes &= lanes - 1) {
            if (const unsigned lane = std::countr_zero(lanes); writes(step, lane, address_)) {
                last_ = {step.group, step.wavefront * width_ + lane, step.instruction};
            }
        }
    }

    const Write& last() const { return last_; }

private:
    std::uint64_t address_;
    unsigned width_;
    Write last_;
};

} // namespace

LastWriter find_last_writer(const isa::Program& program, const sim::launch::Invocation& invocation,
                            const sim::machine::ExecutionOptions& options, std::uint64_t address) {
    WriteWatcher watcher(address, options.wavefront_width);
    sim::checks::observe_launch(program, invocation, options, {}, watcher);
    const WriteWatcher::Write& write = watcher.last();
    if (write.instruction == nullptr) {
        return {};
    }
    const Launch& launch = invocation.launch;
    const std::string actor = write.instruction->opcode == isa::Opcode::group_copy
                                  ? "a copy"
                                  : "work-item " + coordinates(write.item, launch.local, launch.global);
    const isa::Location& location = program.locations[write.instruction->location];
    return {fmt::format("{} of group {}", actor, coordinates(write.group, launch.groups(), launch.global)),
            {program.files[location.file].path, location.line, "write",
             std::string(isa::source_line(program, location))}};
}

} // namespace stagesim::tools::answers
