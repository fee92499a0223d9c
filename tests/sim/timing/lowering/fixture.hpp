#pragma once

#include "isa/program/listing.hpp"
#include "isa/program/verifier.hpp"
#include "sim/checks/outcome.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/lowering/lower.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/hand_launch.hpp"

#include <map>
#include <random>

namespace stagesim::lowering_test {

inline constexpr unsigned items = 8;
/// Of each buffer.
inline constexpr std::size_t buffer_words = 1024;

inline const sim::lowering::LoweringOptions& options_of(const std::string& device) {
    static std::map<std::string, sim::lowering::LoweringOptions> known;
    if (!known.contains(device)) {
        known[device] = sim::devices::load_device(device).lowering;
    }
    return known[device];
}

/// The buffers after one small work-group ran on random words, with this value for every scalar parameter.
inline std::vector<std::vector<std::uint32_t>> results_of(const isa::Program& program, std::uint64_t scalar) {
    struct : sim::machine::Observer {
        void on_step(const sim::machine::Step& /*step*/) override {}
    } nobody;
    std::mt19937 random(1);
    std::vector<std::vector<std::uint32_t>> buffers(program.parameters.size());
    std::vector<std::span<std::byte>> memory;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        if (program.parameters[index].kind == isa::Parameter::Kind::buffer) {
            buffers[index].resize(buffer_words);
            // Not too large for arithmetic on floats, which would otherwise meet NaNs.
            std::ranges::generate(buffers[index], [&] { return random() & 0xbfff'ffff; });
        }
        memory.push_back(std::as_writable_bytes(std::span(buffers[index])));
    }
    const test_support::HandLaunch call(program, {{items}, {items}}, memory, scalar);
    const sim::checks::Outcome outcome =
        sim::checks::observe_launch(program, call.invocation, {}, {}, nobody);
    for (const Finding& finding : outcome.findings) {
        INFO(finding.message);
        REQUIRE((finding.kind != "out-of-bounds" && finding.kind != "misaligned-access"));
    }
    REQUIRE(outcome.finished);
    return buffers;
}

/// A lowered kernel that has been verified, and has given the results of the kernel as written.
class Listing {
public:
    Listing(const Kernel& kernel, const sim::lowering::LoweringOptions& options, std::uint64_t scalar = 7)
        : lowered(sim::lowering::lower(kernel.program(), options)) {
        UNSCOPED_INFO(isa::listing(lowered.program));
        isa::verify(lowered.program);
        REQUIRE(results_of(lowered.program, scalar) == results_of(kernel.program(), scalar));
        UNSCOPED_INFO(isa::listing(lowered.program));
    }
    Listing(const Kernel& kernel, const char* device, std::uint64_t scalar = 7)
        : Listing(kernel, options_of(device), scalar) {}

    std::vector<const isa::Instruction*> all(isa::Opcode opcode) const {
        std::vector<const isa::Instruction*> found = isa::flatten(lowered.program);
        std::erase_if(found, [&](const isa::Instruction* each) { return each->opcode != opcode; });
        return found;
    }

    std::size_t count(isa::Opcode opcode) const { return all(opcode).size(); }

    /// The bytes of each such access, in the order of the listing.
    std::vector<unsigned> widths(isa::Opcode opcode, isa::Space space) const {
        std::vector<unsigned> bytes;
        for (const isa::Instruction* access : all(opcode)) {
            if (access->attributes.space == space) {
                bytes.push_back(isa::access_bytes(*access));
            }
        }
        return bytes;
    }

    /// A letter for each load, store, wait_ack and barrier.
    std::string accesses() const {
        const std::map<isa::Opcode, char> letters{{isa::Opcode::load, 'L'},
                                                  {isa::Opcode::store, 'S'},
                                                  {isa::Opcode::wait_ack, 'w'},
                                                  {isa::Opcode::barrier, '|'}};
        std::string text;
        for (const isa::Instruction* instruction : isa::flatten(lowered.program)) {
            if (letters.contains(instruction->opcode)) {
                text += letters.at(instruction->opcode);
            }
        }
        return text;
    }

    /// The instructions of the first block that branches to itself.
    const std::vector<isa::Instruction>& loop() const {
        const std::vector<isa::Block>& blocks = lowered.program.blocks;
        isa::BlockId id = 0;
        while (id < blocks.size() && std::ranges::count(blocks[id].successors, id) == 0) {
            ++id;
        }
        return blocks.at(id).instructions;
    }

    std::size_t count_in_loop(isa::Opcode opcode) const {
        return std::ranges::count(loop(), opcode, &isa::Instruction::opcode);
    }

    const sim::lowering::Lowered lowered;
};

} // namespace stagesim::lowering_test
