#include "tests/sim/timing/bench.hpp"
#include "tests/support/catch.hpp"

#include <random>

namespace stagesim::sim::test {
namespace {

using isa::Opcode;
using isa::Space;
using isa::Value;

/// Appends accesses, arithmetic, branches and loops; barriers only where every work-item comes by.
void add_random_steps(Bench& bench, std::mt19937& random, unsigned depth) {
    const auto below = [&](unsigned limit) {
        return static_cast<int>(random() % limit);
    };
    Value value = bench.id();
    for (int left = 2 + below(5); left > 0; --left) {
        const Value index = bench.apply(Opcode::bit_and, bench.id(), Value::i32(31));
        const Space space = below(2) == 0 ? Space::local : Space::global;
        const Value address = bench.at(space == Space::local ? bench.tile : bench.data, index, 1 + below(32));
        const auto nested = [&] {
            add_random_steps(bench, random, depth + 1);
        };
        const int kind = below(depth < 2 ? 6 : 3);
        if (kind == 0) {
            value = bench.apply(Opcode::add, value, bench.load(address, space));
        } else if (kind == 1) {
            bench.store(address, value, space);
        } else if (kind == 2) {
            value = bench.compute(value, below(10));
        } else if (kind == 3) {
            bench.when(bench.less(bench.id(), Value::i32(below(96))), nested);
        } else if (kind == 4) {
            bench.repeat(bench.apply(Opcode::bit_and, bench.id(), Value::i32(3)), nested);
        } else if (depth == 0) {
            bench.barrier();
        }
    }
    bench.store(bench.data, value);
}

/// Each group streams a part of the buffer, and computes for as many trips as `trips` says.
void check_sampling(const char* device_name, const std::function<Value(Bench&, Value group)>& trips) {
    Bench bench;
    const Value address = bench.at(bench.data, bench.id(Opcode::global_id));
    const Value loaded = bench.load(address);
    bench.repeat(trips(bench, bench.id(Opcode::group_id)), [&] {
        bench.store(bench.at(bench.tile, bench.id(), 8), loaded, Space::local);
        bench.barrier();
    });
    bench.store(address, loaded);

    const devices::Device device = devices::load_device(device_name);
    const Launch launch{{Bench::data_words}, {32}};
    const Profile sampled = bench.profile(launch, device, {.sample_instructions = 30'000});
    const Profile whole = bench.profile(launch, device, {.times_all_groups = true});
    INFO(device_name << ": " << sampled.sampling.timed_groups << " groups");
    CHECK(sampled.sampling.is_sampled());
    CHECK_FALSE(whole.sampling.is_sampled());
    CHECK(sampled.cycles == Approx(whole.cycles).epsilon(0.03));
    CHECK(sampled.total.local_passes == Approx(whole.total.local_passes).epsilon(0.03));
    CHECK(sampled.total.issued + sampled.total.stalls.total() ==
          Approx(sampled.resident_cycles).epsilon(1e-4));
}

} // namespace

TEST_CASE("Issued and stalled cycles add up to resident cycles, on every device") {
    for (const std::string& name : devices::builtin_device_names()) {
        const devices::Device device = devices::load_device(name);
        for (unsigned seed = 0; seed < 8; ++seed) {
            INFO(name << ", seed " << seed);
            std::mt19937 random(seed);
            Bench bench;
            add_random_steps(bench, random, 0);
            const Profile profile = bench.profile({{80 * 23}, {80}}, device, {.times_all_groups = true});
            REQUIRE(profile.finished);
            CHECK(profile.total.issued + profile.total.stalls.total() == profile.resident_cycles);
            CHECK(std::ranges::all_of(stall_reasons, [&](Stall reason) {
                return profile.total.exposed[reason] <= profile.total.stalls[reason];
            }));
        }
    }
}

TEST_CASE("Sampled cycles are within 3% of unsampled ones") {
    const char* const device = GENERATE("h100", "fermi", "cypress");
    SECTION("with equal groups") {
        check_sampling(device, [](Bench&, Value) { return Value::i32(6); });
    }
    SECTION("with groups that grow along the launch") {
        check_sampling(device, [](Bench& bench, Value group) {
            return bench.apply(Opcode::shift_right_unsigned, group, Value::i32(9));
        });
    }
    SECTION("with lengths that repeat") {
        check_sampling(device, [](Bench& bench, Value group) {
            return bench.apply(Opcode::bit_and, group, Value::i32(15));
        });
    }
    SECTION("with one long group in the interior") {
        check_sampling(device, [](Bench& bench, Value group) {
            const Value is_long =
                bench.builder.emit(Opcode::equal, isa::Type::predicate, {group, Value::i32(7001)});
            return bench.builder.emit(Opcode::select, isa::Type::i32,
                                      {is_long, Value::i32(1000), Value::i32(6)});
        });
    }
    SECTION("with one long group at the end") {
        check_sampling(device, [](Bench& bench, Value group) {
            const Value is_inner = bench.less(group, Value::i32(Bench::data_words / 32 - 1));
            return bench.builder.emit(Opcode::select, isa::Type::i32,
                                      {is_inner, Value::i32(6), Value::i32(200)});
        });
    }
}

TEST_CASE("A kernel that passes the limit on instructions gets no time") {
    Bench bench;
    bench.repeat(Value::i32(1 << 30), [&] { bench.barrier(); });
    CHECK_THROWS_WITH(
        bench.profile({{64}, {32}}, paper_device(), {.limits = {.instructions_per_wavefront = 1000}}),
        ContainsSubstring("Limits::instructions_per_wavefront"));
}

TEST_CASE("A barrier in a group of several wavefronts is warned of on rv730, and still timed") {
    Bench bench;
    bench.barrier();
    const devices::Device device = devices::load_device("rv730");
    const Profile wide = bench.profile({{64}, {64}}, device);
    CHECK(wide.warnings.at(0).kind == "barrier-group-cap");
    CHECK(wide.cycles > 0);
    CHECK(bench.profile({{64}, {32}}, device).warnings.empty());
}

TEST_CASE("A launch that the device cannot run is refused with the reason") {
    Bench bench;
    bench.builder.effect(Opcode::atomic, {bench.data, Value::i32(1)},
                         {.space = Space::global, .alignment = 4});
    CHECK_THROWS_WITH(bench.profile({{32}, {32}}, devices::load_device("g80")),
                      ContainsSubstring("g80 has no atomics"));
    CHECK_THROWS_WITH(bench.profile({{512}, {512}}), ContainsSubstring("at most 256 work-items"));
    CHECK_THROWS_WITH(bench.profile({{32}, {32}}, paper_device({"local.group_bytes=100"})),
                      ContainsSubstring("needs 4096"));
}

} // namespace stagesim::sim::test
