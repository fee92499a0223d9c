#pragma once

#include "isa/program/builder.hpp"
#include "sim/timing/profile_launch.hpp"
#include "tests/support/hand_launch.hpp"

#include <functional>

namespace stagesim::sim::test {

/// A device on which times can be worked out by hand: one scheduler, every result of arithmetic ready in the
/// next cycle, no caches, and so much bandwidth that only latency counts.
inline devices::Device paper_device(const std::vector<std::string>& overrides = {}) {
    return devices::parse_device(R"(
        format = 1
        chip = { clock_mhz = 1000, compute_units = 1, wavefront_width = 32 }
        features = { item_copies = true, bulk_copies = true, named_barriers = true }
        residency = { group_items = 256, groups = 4, wavefronts = 16, registers = 65536 }
        barrier = { latency = 5 }
        local = { bytes = 16384, group_bytes = 16384, latency = 10 }
        global = { ack_latency = 50 }
        dram = { gigabytes_per_second = 1e6, latency = 100 }
        copy = { bytes_per_cycle = 1e4 })",
                                 "paper.toml", overrides);
}

/// Builds a kernel over a buffer `data` and a local array `tile`, both of ints.
class Bench {
public:
    static constexpr std::uint64_t data_words = 1 << 18;
    static constexpr std::uint64_t tile_words = 1024;
    using Value = isa::Value;

    Bench() {
        const isa::ElementType word = isa::element_type(isa::Type::i32);
        program_.name = "bench";
        program_.files.push_back({"bench.cpp"});
        builder.set_location(builder.intern({.line = 1}));
        data = builder.add_array_parameter("data", isa::Parameter::Kind::buffer, isa::Space::global, word);
        tile = builder.add_array({.name = "tile",
                                  .space = isa::Space::local,
                                  .element = word,
                                  .shape = {tile_words},
                                  .bytes = 4 * tile_words,
                                  .alignment = 16});
    }

    Value id(isa::Opcode query = isa::Opcode::local_id) { return builder.emit(query, isa::Type::i32, {}); }
    Value apply(isa::Opcode opcode, Value a, Value b) { return builder.emit(opcode, isa::Type::i32, {a, b}); }
    Value less(Value a, Value b) {
        return builder.emit(isa::Opcode::less_signed, isa::Type::predicate, {a, b});
    }
    Value at(Value array, Value index, int words = 1) {
        return builder.element_address(array, index, 4 * words);
    }
    Value load(Value address, isa::Space space = isa::Space::global) {
        return builder.load(isa::Type::i32, 1, address, {.space = space, .alignment = 4})[0];
    }
    void store(Value address, Value value, isa::Space space = isa::Space::global) {
        builder.store(address, {value}, {.space = space, .alignment = 4});
    }
    void barrier() { builder.effect(isa::Opcode::barrier, {Value::i32(isa::all_fences)}); }
    /// A chain of this many instructions that no pass can shorten.
    Value compute(Value value, int instructions) {
        for (int step = 0; step < instructions; ++step) {
            value = apply(isa::Opcode::multiply_high_unsigned, value, value);
        }
        return value;
    }
    void when(Value condition, const std::function<void()>& body) {
        const isa::BlockId then = builder.add_block();
        const isa::BlockId after = builder.add_block();
        builder.branch(condition, then, after);
        builder.move_to(then);
        body();
        builder.jump(after);
        builder.move_to(after);
    }
    /// Runs the body at least once, and `trips` times.
    void repeat(Value trips, const std::function<void()>& body) {
        const Value counter = program_.add_register(isa::Type::i32);
        const isa::BlockId loop = builder.add_block();
        builder.assign(counter, Value::i32(0));
        builder.jump(loop);
        builder.move_to(loop);
        body();
        builder.assign(counter, apply(isa::Opcode::add, counter, Value::i32(1)));
        const isa::BlockId after = builder.add_block();
        builder.branch(less(counter, trips), loop, after);
        builder.move_to(after);
    }

    Profile profile(const Launch& launch, const devices::Device& device = paper_device(),
                    const timing::ProfileOptions& options = {}) {
        if (!builder.is_terminated()) {
            builder.exit();
        }
        const test_support::HandLaunch call(program_, launch, {memory});
        return profile_launch(program_, call.invocation, device, options);
    }

private:
    isa::Program program_;

public:
    isa::Builder builder{program_};
    Value data;
    Value tile;
    std::vector<std::byte> memory = std::vector<std::byte>(4 * data_words);
};

/// The first row whose opcode begins so.
inline const InstructionProfile& row_of(const Profile& profile, std::string_view opcode) {
    return profile.instructions.at(
        std::ranges::find_if(profile.instructions,
                             [&](const auto& row) { return row.opcode.starts_with(opcode); }) -
        profile.instructions.begin());
}

} // namespace stagesim::sim::test
