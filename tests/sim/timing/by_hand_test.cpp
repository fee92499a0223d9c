// Times that were worked out by hand on the paper device. A comment "@n" gives the cycle of an issue.
#include "tests/sim/timing/bench.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::sim::test {
namespace {

using isa::Opcode;
using isa::Space;
using isa::Value;

constexpr Launch one_wavefront{{32}, {32}};
constexpr Launch two_wavefronts{{64}, {64}};

void load_and_use(Bench& bench) {
    const Value address = bench.at(bench.data, bench.id()); // @0, @1
    const Value loaded = bench.load(address);               // @2, there at 102
    bench.store(address, bench.compute(loaded, 1));         // @102, @103, and exit @104
}

/// Starts a copy of 32 words, computes, and waits.
Profile copy_then_compute(int instructions, const devices::Device& device) {
    Bench bench;
    const Value event = bench.builder.emit(
        Opcode::group_copy, isa::Type::i64,
        {bench.tile, bench.data, Value::i64(32), Value::i64(1), Value::i64(1), Value::i64(0)},
        {.space = Space::local, .alignment = 4, .element_bytes = 4});
    bench.store(bench.data, bench.compute(bench.id(), instructions));
    bench.builder.effect(Opcode::wait_events, {event});
    return bench.profile(one_wavefront, device);
}

} // namespace

TEST_CASE("A load's latency is charged to its use, which points back at the load") {
    Bench bench;
    load_and_use(bench);
    const Profile profile = bench.profile(one_wavefront);
    const InstructionProfile& use = row_of(profile, "mulhi");
    CHECK(profile.cycles == 105);
    CHECK(profile.seconds == Approx(105e-9));
    CHECK(profile.total.stalls.total() == 99);
    CHECK(use.stalls[Stall::global_memory] == 99);
    CHECK(use.exposed[Stall::global_memory] == 99);
    CHECK(use.causes == std::vector<StallCause>{{row_of(profile, "ld").index, Stall::global_memory, 99}});
    CHECK(row_of(profile, "ld").global_transactions == 4);
    CHECK(std::ranges::count(bench.memory, std::byte{0}) == std::ssize(bench.memory));
}

TEST_CASE("More wavefronts hide a load's latency") {
    Bench bench;
    load_and_use(bench);
    // Each of eight takes three cycles to reach its load, and three more when the data is there.
    const Profile profile = bench.profile({{256}, {256}});
    const InstructionProfile& use = row_of(profile, "mulhi");
    CHECK(profile.cycles == 105 + 7 * 3);
    CHECK(use.stalls[Stall::global_memory] == 8 * 99);
    CHECK(use.exposed[Stall::global_memory] == 8 * (99 - 7 * 3));
}

TEST_CASE("A bank conflict adds a cycle for each further pass") {
    const unsigned stride = GENERATE(1, 2, 8, 32);
    Bench bench;
    const Value loaded = bench.load(bench.at(bench.tile, bench.id(), stride), Space::local); // @2
    bench.store(bench.data, loaded); // @12 without conflicts
    const Profile profile = bench.profile(one_wavefront);
    CHECK(profile.cycles == 14 + (stride - 1));
    CHECK(row_of(profile, "ld").local_passes == stride);
    CHECK(row_of(profile, "ld").ideal_local_passes == 1);
    CHECK(row_of(profile, "st").stalls[Stall::local_memory] == 9);
    CHECK(row_of(profile, "st").stalls[Stall::bank_conflict] == stride - 1);
}

TEST_CASE("A late wavefront holds up a barrier, which points at what made it late") {
    Bench bench;
    const Value id = bench.id();
    bench.when(bench.less(id, Value::i32(32)), [&] {                   // @0 to @2, in both wavefronts
        bench.store(bench.tile, bench.load(bench.data), Space::local); // @3, @103, and the jump @104
    });
    bench.barrier(); // the second wavefront @3, the first @105; both go on at 110
    const Profile profile = bench.profile(two_wavefronts, paper_device({"issue.schedulers=2"}));
    const InstructionProfile& barrier = row_of(profile, "barrier");
    const std::uint64_t jump = row_of(profile, "jump").issued;
    CHECK(barrier.stalls[Stall::barrier] == (109 + jump - 4) + 4);
    CHECK(barrier.causes.at(0).index == row_of(profile, "ld").index);
    CHECK(profile.cycles == 110 + jump);
}

TEST_CASE("wait_ack costs the round trip, but nothing at the very end") {
    const auto cycles = [](bool waits, bool goes_on) {
        Bench bench;
        bench.store(bench.data, bench.id()); // @1, taken at 2, acknowledged at 52
        if (waits) {
            bench.builder.effect(Opcode::wait_ack);
        }
        if (goes_on) {
            bench.store(bench.tile, Value::i32(1), Space::local);
        }
        return bench.profile(one_wavefront).cycles;
    };
    CHECK(cycles(false, false) == 3);
    CHECK(cycles(true, false) == 3);
    CHECK(cycles(false, true) == 4);
    CHECK(cycles(true, true) == 55);
}

TEST_CASE("A copy overlaps arithmetic only where the device has a copy engine") {
    const devices::Device with_engine = paper_device({"copy.engine=true"});
    const Profile hidden = copy_then_compute(48, with_engine); // the copy @0, the wait from 51 to 100
    CHECK(hidden.cycles == 102);
    CHECK(copy_then_compute(8, with_engine).cycles == 102);
    CHECK(row_of(hidden, "wait_events").stalls[Stall::async_copy] == 49);
    CHECK(hidden.copies.at(0).overlap == Approx(0.51));
    CHECK(copy_then_compute(200, with_engine).copies.at(0).overlap == 1);

    const Profile blocked = copy_then_compute(48, paper_device());
    CHECK(blocked.cycles == copy_then_compute(8, paper_device()).cycles + 40);
    CHECK(blocked.copies.at(0).is_blocking);
}

TEST_CASE("A wait leaves the newest commit groups in flight") {
    const auto waited = [](int pending) {
        Bench bench;
        const auto copy = [&] {
            bench.builder.effect(Opcode::copy_async, {bench.tile, bench.data, Value::i32(4)},
                                 {.space = Space::local, .alignment = 4, .element_bytes = 4});
            bench.builder.effect(Opcode::copy_commit);
        };
        copy(); // @0, done at 100
        copy(); // @2, done at 102
        bench.builder.effect(Opcode::copy_wait, {Value::i32(pending)});
        return bench.profile({{1}, {1}}).total.stalls[Stall::async_copy];
    };
    CHECK(waited(2) == 0);
    CHECK(waited(1) == 96);
    CHECK(waited(0) == 98);
}

TEST_CASE("Where a wait issues at once, the next access sits it out") {
    Bench bench;
    bench.builder.effect(Opcode::copy_async, {bench.tile, bench.data, Value::i32(4)},
                         {.space = Space::local, .alignment = 4, .element_bytes = 4}); // @0, done at 100
    bench.builder.effect(Opcode::copy_commit);
    bench.builder.effect(Opcode::copy_wait, {Value::i32(0)}); // @2
    bench.store(bench.data, Value::i32(1));
    const Profile profile = bench.profile({{1}, {1}}, paper_device({"issue.waits_hold_next=true"}));
    CHECK(row_of(profile, "st").causes == std::vector<StallCause>{{0, Stall::async_copy, 97}});
    CHECK(profile.cycles == 102);
}

TEST_CASE("The wavefronts of the oldest group take turns, where the device says so") {
    const auto wait_of_second = [](const char* order) {
        Bench bench;
        bench.store(bench.data, bench.compute(bench.id(), 10));
        return bench.profile(two_wavefronts, paper_device({order}))
            .instructions.front()
            .stalls[Stall::not_selected];
    };
    CHECK(wait_of_second("issue.order=oldest") == 13);
    CHECK(wait_of_second("issue.order=oldest_group") == 1);
}

TEST_CASE("Stores that follow each other at once are combined") {
    const auto written = [](int gap) {
        Bench bench;
        const Value id = bench.id();
        const Value pair = bench.at(bench.data, id, 2);
        bench.store(pair, id);
        bench.store(bench.at(pair, Value::i32(1)), bench.compute(id, gap));
        return bench.profile(one_wavefront, paper_device({"global.combined_lines=2"}))
            .bandwidth.written_bytes;
    };
    CHECK(written(1) == 256);
    CHECK(written(20) == 512);
}

TEST_CASE("Misses wait for a line of L1, unless there is no L1") {
    const auto cycles = [](const char* bytes) {
        Bench bench;
        bench.store(bench.tile, bench.load(bench.at(bench.data, bench.id(), 32)), Space::local);
        return bench.profile(one_wavefront, paper_device({bytes, "l1.pending_lines=1024"})).cycles;
    };
    CHECK(cycles("l1.bytes=2048") == cycles("l1.bytes=4096") + 100); // 32 lines come in two halves
    CHECK(cycles("l1.bytes=0") == cycles("l1.bytes=4096"));
}

TEST_CASE("L2 keeps only so many written lines from DRAM") {
    Bench bench;
    bench.store(bench.at(bench.data, bench.id(Opcode::global_id)), Value::i32(1));
    const devices::Device device = paper_device({"l2.bytes=1048576", "l2.dirty_bytes=4096"});
    CHECK(bench.profile({{8192}, {256}}, device).bandwidth.written_bytes == 4 * 8192 - 4096);
}

TEST_CASE("Local memory that the launch asks for takes room, though no array lies in it") {
    Bench bench;
    load_and_use(bench);
    CHECK(bench.profile({{320}, {32}, 4096}).occupancy.groups == 2);
    CHECK_THROWS_WITH(bench.profile({{32}, {32}, 16384}), ContainsSubstring("needs 20480"));
}

TEST_CASE("A function that only computes is charged to its call, and one that loads to its own line") {
    Bench bench;
    const auto enter = [&](unsigned call_line, unsigned line) {
        const isa::LocationId call = bench.builder.intern({.line = call_line});
        bench.builder.set_location(bench.builder.intern({.line = line, .caller = call}));
    };
    enter(20, 5);
    const Value loaded = bench.load(bench.data);
    enter(21, 10);
    const Value result = bench.compute(loaded, 1);
    enter(22, 15);
    bench.store(bench.data, result);
    const Profile profile = bench.profile(one_wavefront);
    CHECK(row_of(profile, "ld").line == 5);
    CHECK(row_of(profile, "mulhi").line == 21);
}

TEST_CASE("Work-groups that do not fit wait for a place") {
    Bench bench;
    load_and_use(bench);
    const Profile profile =
        bench.profile({{96}, {32}}, paper_device({"local.bytes=4096", "local.group_bytes=4096"}));
    CHECK(profile.occupancy.groups == 1);
    CHECK(profile.occupancy.limit == "local_memory");
    CHECK(profile.cycles == 3 * 105);
}

TEST_CASE("A stream takes as long as its bytes need at the peak rate") {
    Bench bench;
    bench.store(bench.at(bench.data, bench.id(Opcode::global_id)), Value::i32(1));
    const Profile profile = bench.profile({{8192}, {256}}, paper_device({"dram.gigabytes_per_second=2"}));
    CHECK(profile.bandwidth.written_bytes == 4 * 8192);
    CHECK(profile.cycles == 2 + 4 * 8192 / 2);
    CHECK(profile.utilization.at(0).resource == "dram");
}

TEST_CASE("The timeline covers each wavefront without gaps, within its bound") {
    Bench bench;
    load_and_use(bench);
    const Timeline whole = bench.profile(one_wavefront, paper_device(), {.timeline_intervals = 10}).timeline;
    CHECK(whole.wavefronts.at(0).intervals ==
          std::vector<Timeline::Interval>{{0, 3, 0}, {3, 102, 3, Stall::global_memory}, {102, 105, 3}});
    CHECK_FALSE(whole.is_truncated);
    CHECK(bench.profile(one_wavefront, paper_device(), {.timeline_intervals = 2}).timeline.is_truncated);
}

} // namespace stagesim::sim::test
