#include "tests/sim/timing/lowering/fixture.hpp"

#include <stagesim/dsl.hpp>

namespace stagesim::lowering_test::optimizer {

using namespace dsl;
using isa::Opcode;

template <class Body>
Kernel kernel_of(Body body) {
    return record("test", "in, out, n", [&](Global<const int> in, Global<int> out, Value<int> n) {
        body(Pointer<const int>(in), Pointer<int>(out), cast<int>(local_id(0)), n);
    });
}

TEST_CASE("constants fold, equal expressions are shared, and dead code goes") {
    const Listing listing(kernel_of([](auto in, auto out, auto i, auto n) {
                              Var<int> three = 1;
                              three += 2;
                              [[maybe_unused]] auto unused = in[i];
                              If(three > 2) {
                                  out[i] = (i ^ n) * (n ^ i);
                              }
                              Else {
                                  out[i] = 0;
                              }
                          }),
                          "h100");
    CHECK(listing.lowered.program.blocks.size() == 1);
    CHECK(listing.count(Opcode::bit_xor) == 1);
    CHECK(listing.accesses() == "S");
}

TEST_CASE("a private array lives in registers unless an index varies") {
    const bool varies = GENERATE(false, true);
    const Listing listing(kernel_of([&](auto in, auto out, auto i, auto /*n*/) {
                              Private<int> own("own", 40);
                              For(k, 0, 40) {
                                  own[k] = in[4 * i + k];
                              }
                              pointer_cast<uchar>(own)[5] = 9;
                              out[i] = own[1] + (varies ? Value<int>(own[i % 4]) : Value<int>(own[3]));
                          }),
                          "h100");
    CHECK(listing.widths(Opcode::store, isa::Space::private_memory).empty() == !varies);
}

TEST_CASE("a tiny array stays in registers whatever its indices") {
    const Listing listing(kernel_of([](auto in, auto out, auto i, auto n) {
                              Private<int> own("own", 4);
                              For(k, 0, 4) {
                                  own[k] = in[4 * i + k];
                              }
                              own[n % 4] = i;
                              out[i] = own[i % 4];
                          }),
                          "h100");
    CHECK(listing.widths(Opcode::store, isa::Space::private_memory).empty());
    CHECK(listing.widths(Opcode::load, isa::Space::private_memory).empty());
}

TEST_CASE("two shifts that make a rotation are one instruction") {
    const int distance = GENERATE(1, 7, 31);
    const Listing listing(kernel_of([&](auto in, auto out, auto i, auto /*n*/) {
                              const Value<uint> word = cast<uint>(in[i]);
                              out[i] = cast<int>(word << distance | word >> (32 - distance));
                          }),
                          "h100");
    CHECK(listing.count(Opcode::bit_or) == 0);
    CHECK(listing.count(Opcode::rotate_left) + listing.count(Opcode::funnel_shift_left) == 1);
}

TEST_CASE("division by a constant is exact without a divide instruction") {
    const int divisor = GENERATE(1, 2, 3, 7, 16, 22, 641, 1 << 30, INT32_MAX);
    const Listing listing(kernel_of([&](auto in, auto out, auto i, auto /*n*/) {
                              unroll(1);
                              For(k, i, 200, 8) {
                                  auto x = select(k < 2, INT32_MAX + cast<uint>(k), cast<uint>(in[k]) * 5);
                                  out[4 * k] = cast<int>(x) / divisor;
                                  out[4 * k + 1] = cast<int>(x) % divisor;
                                  out[4 * k + 2] = cast<int>(x / static_cast<uint>(divisor));
                                  out[4 * k + 3] = cast<int>((cast<long>(x) << 32) / divisor >> 7);
                              }
                          }),
                          "h100");
    CHECK(listing.count(Opcode::divide_signed) + listing.count(Opcode::divide_unsigned) +
              listing.count(Opcode::remainder_signed) ==
          0);
}

TEST_CASE("division by a variable is exact, and equal divisors share one reciprocal") {
    const Kernel kernel = kernel_of([](auto in, auto out, auto i, auto n) {
        unroll(1);
        For(k, i, 200, 8) {
            auto x = select(k < 4, INT32_MAX + cast<uint>(k & 1) + cast<uint>(k & 2) * (1U << 30),
                            cast<uint>(in[k]) * 5);
            out[4 * k] = cast<int>(x) / n;
            out[4 * k + 1] = cast<int>(x) % n;
            out[4 * k + 2] = cast<int>(x / cast<uint>(n));
            out[4 * k + 3] = cast<int>(x % cast<uint>(n));
        }
    });
    const Listing listing(kernel, "h100",
                          GENERATE(0U, 1U, 3U, 641U, 65535U, (1U << 24) + 1, 0x7fff'ffffU, 0x8000'0000U,
                                   0xffff'fffbU, 0xffff'ffffU));
    // One for the signed divisions, and one for the unsigned.
    CHECK(listing.count(Opcode::float_divide) == 2);
    CHECK(listing.count_in_loop(Opcode::float_divide) == 0);
    CHECK(listing.count_in_loop(Opcode::multiply_high_unsigned) == 2);
}

TEST_CASE("a float is divided by a power of two with a multiplication") {
    const auto [divisor, divisions] =
        GENERATE(table<float, std::size_t>({{128, 0}, {-0.25F, 0}, {9, 1}, {0x1p127F, 1}}));
    const Listing listing(kernel_of([divisor = divisor](auto in, auto out, auto i, auto /*n*/) {
                              pointer_cast<float>(out)[i] = cast<float>(in[i]) / divisor;
                          }),
                          "h100");
    CHECK(listing.count(Opcode::float_divide) == divisions);
}

TEST_CASE("a load that one arm needs moves into it, but not past a store") {
    const bool stores_between = GENERATE(false, true);
    const Listing listing(kernel_of([&](auto in, auto out, auto i, auto n) {
                              auto value = in[i];
                              if (stores_between) {
                                  out[i + 8] = n;
                              }
                              If(i < n) {
                                  out[i] = value;
                              }
                          }),
                          "h100");
    const std::vector<isa::Instruction>& entry = listing.lowered.program.blocks[0].instructions;
    CHECK(std::ranges::count(entry, Opcode::load, &isa::Instruction::opcode) == (stores_between ? 1 : 0));
}

TEST_CASE("what both arms of a branch load or store is done once") {
    const Listing same_places(kernel_of([](auto in, auto out, auto i, auto n) {
                                  If(i < n) {
                                      out[i] = in[i] * 3;
                                  }
                                  Else {
                                      out[i] = in[i] + 5;
                                  }
                              }),
                              "h100");
    CHECK(same_places.accesses() == "LS");
    const Listing other_places(kernel_of([](auto in, auto out, auto i, auto n) {
                                   Var<int> value = 0;
                                   If(i < n) {
                                       value = in[i];
                                   }
                                   Else {
                                       value = in[3 * i];
                                   }
                                   out[i] = value;
                               }),
                               "h100");
    CHECK(other_places.accesses() == "LS");
}

TEST_CASE("the taps of a stencil share one pointer") {
    const Listing listing(kernel_of([](auto in, auto out, auto i, auto n) {
                              Var<int> sum = 0;
                              For(dy, 0, 3) {
                                  For(dx, 0, 3) {
                                      sum += in[(n + dy) * 22 + i + dx];
                                  }
                              }
                              out[i] = sum;
                          }),
                          "h100");
    std::vector<std::int64_t> offsets;
    for (const isa::Instruction* load : listing.all(Opcode::load)) {
        CHECK(load->operands[0] == listing.all(Opcode::load)[0]->operands[0]);
        offsets.push_back(load->attributes.offset);
    }
    CHECK_THAT(offsets, UnorderedEquals<std::int64_t>({0, 4, 8, 88, 92, 96, 176, 180, 184}));
}

TEST_CASE("a value is loaded once, unless a store or a barrier may change it") {
    CHECK(Listing(kernel_of([](auto in, auto out, auto i, auto) { out[i] = in[i] * in[i]; }), "h100")
              .accesses() == "LS");
    CHECK(Listing(kernel_of([](auto, auto out, auto i, auto n) {
                      out[i] = n;
                      out[i] += 1;
                  }),
                  "h100")
              .accesses() == "S");
    CHECK(Listing(kernel_of([](auto in, auto out, auto i, auto) {
                      out[i] = in[i];
                      out[i + 8] = in[i];
                      barrier();
                      out[i + 16] = out[i + 8];
                  }),
                  "h100")
              .accesses() == "LSLS|LS");
}

TEST_CASE("loops are unrolled as nvcc does") {
    const auto loads = [](int trips, std::optional<std::uint32_t> pragma) {
        return Listing(kernel_of([&](auto in, auto out, auto i, auto n) {
                           Var<int> sum = 0;
                           const Value<int> end = trips > 0 ? Value<int>(trips) : n;
                           if (pragma) {
                               unroll(*pragma);
                           }
                           For(k, 0, end) {
                               sum += in[k + i];
                           }
                           out[i] = sum;
                       }),
                       "h100")
            .count(Opcode::load);
    };
    constexpr int at_run_time = 0;
    CHECK(loads(64, {}) == 64);
    CHECK(loads(512, {}) == 32);
    CHECK(loads(at_run_time, {}) == 16 + 4 + 1);
    CHECK(loads(64, 1) == 1);
    CHECK(loads(64, 8) == 8);
    CHECK(loads(67, 8) == 8 + 1);
    CHECK(loads(512, isa::Block::unroll_fully) == 512);
}

TEST_CASE("a nest whose inner trip count depends on the outer counter unrolls fully") {
    const Listing listing(kernel_of([](auto in, auto out, auto i, auto n) {
                              Var<int> size = 2;
                              Var<int> sum = 0;
                              While(size <= 8) {
                                  Var<int> distance = size / 2;
                                  While(distance > 0) {
                                      For(k, n, n + 2) {
                                          sum += in[(i ^ distance) + 16 * size + 256 * (k - n)];
                                      }
                                      distance /= 2;
                                  }
                                  size *= 2;
                              }
                              out[i] = sum;
                          }),
                          "h100");
    CHECK(listing.count(Opcode::load) == 2 * (1 + 2 + 3));
}

TEST_CASE("a loop keeps only its load, its sum and its counting") {
    const Listing listing(kernel_of([](auto in, auto out, auto i, auto n) {
                              Var<int> sum = 0;
                              unroll(1);
                              For(k, 0, n) {
                                  sum += in[(k + i) * n + i] ^ (in[i] * n);
                              }
                              out[i] = sum;
                          }),
                          "h100");
    CHECK(listing.count_in_loop(Opcode::load) == 1);
    CHECK(listing.count_in_loop(Opcode::multiply) + listing.count_in_loop(Opcode::multiply_add) == 0);
    CHECK(listing.count_in_loop(Opcode::element_address) == 1);
    CHECK(listing.count_in_loop(Opcode::move) == 0);
}

TEST_CASE("a sum in memory is loaded before its loop, and stored behind it unless it may alias") {
    const bool is_restrict = GENERATE(false, true);
    const Listing listing(kernel_of([&](auto in, auto out, auto i, auto n) {
                              if (is_restrict) {
                                  assume_restrict("out");
                              }
                              unroll(1);
                              For(k, 0, n) {
                                  out[i] += in[k];
                              }
                          }),
                          "h100");
    CHECK(listing.count_in_loop(Opcode::load) == 1);
    CHECK(listing.count_in_loop(Opcode::store) == (is_restrict ? 0 : 1));
}

TEST_CASE("a short branch becomes guards, and a long one stays") {
    const auto branches = [](int steps, const char* device) {
        return Listing(kernel_of([&](auto in, auto out, auto i, auto n) {
                           Var<int> value = 0;
                           If(i < n && i > 0) {
                               value = in[i];
                               for (int step = 0; step < steps; ++step) {
                                   value = value * value;
                               }
                           }
                           out[i] = value;
                       }),
                       device)
            .count(Opcode::branch);
    };
    CHECK(branches(4, "h100") == 0);
    CHECK(branches(24, "h100") == 1);
    CHECK(branches(4, "cypress") == 1);
}

} // namespace stagesim::lowering_test::optimizer
