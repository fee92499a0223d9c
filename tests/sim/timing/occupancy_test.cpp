#include "isa/program/builder.hpp"
#include "sim/timing/model/occupancy.hpp"
#include "tests/sim/timing/bench.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::sim::occupancy_test {
namespace {

constexpr std::array cards{"t4", "a100", "rtx4090", "h100"};

struct Row {
    std::uint64_t threads;
    unsigned registers;
    std::uint64_t shared_bytes;
    unsigned barriers;
    /// The blocks that fit on a unit of each card.
    std::array<unsigned, cards.size()> blocks;
};

// From cudaOccMaxActiveBlocksPerMultiprocessor in cuda_occupancy.h.
const std::vector<Row> rows{
    {32, 16, 0, 0, {16, 32, 24, 32}},   {256, 32, 0, 1, {4, 8, 6, 8}},
    {96, 41, 0, 1, {10, 13, 13, 13}},   {160, 72, 0, 1, {5, 5, 5, 5}},
    {288, 168, 0, 1, {1, 1, 1, 1}},     {64, 24, 10600, 1, {6, 14, 8, 20}},
    {64, 24, 7300, 1, {8, 19, 12, 27}}, {32, 24, 4290, 1, {15, 31, 19, 32}},
    {128, 32, 49152, 1, {1, 3, 2, 4}},  {32, 16, 0, 3, {16, 32, 24, 21}},
    {64, 16, 0, 16, {16, 32, 24, 4}},
};

Occupancy occupancy_on(const devices::Device& device, const Row& row) {
    constexpr std::uint64_t many_blocks = 1 << 16;
    return model::occupancy_of(device, Launch::grid({many_blocks}, {row.threads}), row.registers,
                               row.shared_bytes, row.barriers);
}

} // namespace

TEST_CASE("Occupancy is what cuda_occupancy.h computes") {
    for (std::size_t card = 0; card < cards.size(); ++card) {
        const devices::Device device = devices::load_device(cards[card]);
        for (const Row& row : rows) {
            CAPTURE(device.name, row.threads, row.registers, row.shared_bytes, row.barriers);
            CHECK(occupancy_on(device, row).groups == row.blocks[card]);
        }
    }
}

TEST_CASE("Occupancy names its limit") {
    const devices::Device device = devices::load_device("h100");
    CHECK(occupancy_on(device, {32, 16, 0, 1, {}}).limit == "groups");
    CHECK(occupancy_on(device, {256, 16, 0, 1, {}}).limit == "wavefronts");
    CHECK(occupancy_on(device, {256, 64, 0, 1, {}}).limit == "registers");
    CHECK(occupancy_on(device, {256, 16, 49152, 1, {}}).limit == "local_memory");
    CHECK(occupancy_on(device, {64, 16, 0, 3, {}}).limit == "barriers");
}

TEST_CASE("A work-item gets no more registers than the fullest scheduler has room for") {
    CHECK(occupancy_on(devices::load_device("h100"), {288, 255, 0, 0, {}}).registers == 168);
}

TEST_CASE("A work-group holds every barrier up to the highest that it names, or all if that is unknown") {
    isa::Program program;
    isa::Builder builder(program);
    const isa::Value warp = isa::Value::i32(32);
    builder.effect(isa::Opcode::wavefront_barrier, {isa::Value::i64(1)});
    CHECK(model::barriers_used(program) == 0);
    builder.effect(isa::Opcode::barrier, {isa::Value::i32(isa::all_fences)});
    CHECK(model::barriers_used(program) == 1);
    builder.effect(isa::Opcode::named_barrier_arrive, {isa::Value::i32(4), warp});
    CHECK(model::barriers_used(program) == 5);
    builder.effect(isa::Opcode::named_barrier_sync, {program.add_register(isa::Type::i32), warp});
    CHECK(model::barriers_used(program) == 16);
}

TEST_CASE("Local memory takes the smallest carve-out that holds it") {
    const devices::Device device = devices::load_device("t4");
    CHECK(model::carve_out(device, 0, 16) == 32768);
    CHECK(model::carve_out(device, 8193, 4) == 65536);
    CHECK(model::carve_out(test::paper_device(), 1000, 3) == 3000);
}

} // namespace stagesim::sim::occupancy_test
