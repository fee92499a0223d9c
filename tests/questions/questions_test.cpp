// The answers that the pages in docs/guides/questions give.
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/stagesim.hpp>

#include <string>

// Each example is a file of its own, with names that the others use too. Its headers are included above.
namespace copy_out {
#include "examples/copy_out.cpp"
}
namespace halo_tile {
#include "examples/halo_tile.cpp"
}
namespace small_groups {
#include "examples/small_groups.cpp"
}
namespace tensor_tile {
#include "examples/tensor_tile.cpp"
}
namespace vector_store {
#include "examples/vector_store.cpp"
}
namespace acks {
#include "examples/wait_ack.cpp"
} // namespace acks

namespace stagesim {
namespace {

Profile timed(const Kernel& kernel, const std::string& device = {}) {
    return *profile(kernel, {}, {.device = device, .advises = false}).profile;
}

double slowdown(const Profile& slower, const Profile& faster) {
    return static_cast<double>(slower.cycles) / static_cast<double>(faster.cycles);
}

std::uint64_t executed(const Profile& profile, std::string_view opcode) {
    std::uint64_t count = 0;
    for (const InstructionProfile& instruction : profile.instructions) {
        count += instruction.opcode == opcode ? instruction.executed : 0;
    }
    return count;
}

/// Each kernel must be free of errors, and write the same to `out`.
template <class Element>
void check_same_output(const std::vector<Kernel>& kernels, std::size_t elements) {
    std::vector<Element> first;
    for (const Kernel& kernel : kernels) {
        INFO(kernel.name());
        std::vector<Element> out(elements);
        CHECK(check(kernel, {{"out", out}}, {.advises = false}).is_clean());
        if (first.empty()) {
            first = out;
            CHECK(first.back() != Element{});
        }
        CHECK((out == first));
    }
}

} // namespace

TEST_CASE("on rv730 batching saves three acks in four") {
    const Profile interleaved = timed(acks::interleaved);
    const Profile batched = timed(acks::batched);
    CHECK(executed(interleaved, "wait_ack") == Approx(4 * executed(batched, "wait_ack")).epsilon(0.06));
    CHECK(slowdown(interleaved, batched) > 1.5);
    CHECK(interleaved.total.exposed.largest() == Stall::wait_ack);
}

TEST_CASE("on rv730 vload4 saves three acks in four against scalar accesses of the same addresses") {
    const Profile scalar = timed(acks::scalar);
    const Profile vectorized = timed(acks::vectorized);
    CHECK(scalar.total.global_transactions == vectorized.total.global_transactions);
    CHECK(scalar.acks.before_reads == Approx(4 * vectorized.acks.before_reads).epsilon(0.06));
    CHECK(slowdown(scalar, vectorized) > 1);
}

TEST_CASE("on rv730 vload16 has the fewest acks, and loses more in transactions than that saves") {
    const Profile vectorized = timed(acks::vectorized);
    const Profile wide = timed(acks::wide);
    CHECK(executed(vectorized, "wait_ack") == executed(timed(acks::batched), "wait_ack"));
    CHECK(3 * executed(wide, "wait_ack") < executed(vectorized, "wait_ack"));
    CHECK(slowdown(wide, vectorized) > 2);
    CHECK(wide.total.global_transactions > 3 * vectorized.total.global_transactions);
    CHECK(wide.total.global_transactions > 10 * wide.total.ideal_global_transactions);
    CHECK(wide.total.exposed.largest() == Stall::global_queue);
}

TEST_CASE("the five ways of filling a tile give one output, and no acks on an HD 5xxx") {
    const std::vector<Kernel> kernels{acks::interleaved, acks::batched, acks::scalar, acks::vectorized,
                                      acks::wide};
    for (const Kernel& kernel : kernels) {
        for (const char* device : {"juniper", "cypress"}) {
            INFO(kernel.name() << " on " << device);
            CHECK(executed(timed(kernel, device), "wait_ack") == 0);
        }
    }
    check_same_output<int>(kernels, acks::groups * acks::items);
}

TEST_CASE("an asynchronous copy hardly helps on fermi, and overlaps on cell") {
    using namespace copy_out;
    CHECK(slowdown(timed(by_hand), timed(overlapped)) == Approx(1).margin(0.1));
    const Profile on_cell = timed(overlapped, "cell");
    CHECK(slowdown(timed(waited, "cell"), on_cell) > 1.05);
    CHECK(slowdown(timed(by_hand, "cell"), on_cell) > 1.5);
    CHECK(on_cell.copies.at(0).overlap > 0.5);
    check_same_output<float>({by_hand, waited, overlapped}, groups * results);
}

TEST_CASE("an aligned float4 store beats vstore4, and both mistakes are found") {
    using namespace vector_store;
    CHECK(slowdown(timed(vstore_aligned), timed(pointer_aligned)) > 1.5);
    check_same_output<float>({pointer_aligned, vstore_aligned}, 4 * vectors);
    CHECK(check(vstore_unaligned).is_clean());
    CHECK(check(pointer_unaligned).find("misaligned-access") != nullptr);
    CHECK(check(offset_in_bytes).find("out-of-bounds") != nullptr);
}

TEST_CASE("four teams in a group beat a group of 16") {
    using namespace small_groups;
    const Profile one = timed(one_team);
    const Profile four = timed(four_teams);
    CHECK(one.lane_use == Approx(0.25));
    CHECK(four.lane_use == Approx(1));
    CHECK(slowdown(one, four) > 1.2);
    CHECK(slowdown(timed(many_loaders), four) > 1);
    check_same_output<std::uint32_t>({one_team, four_teams, many_loaders}, tiles * cells);
}

TEST_CASE("on g80 a halo tile must be staged by many threads, and on h100 it need not be staged") {
    using namespace halo_tile;
    const Profile by_rows = timed(row_threads);
    const Profile in_pieces = timed(wide_pieces);
    CHECK(slowdown(timed(no_staging), by_rows) > 10);
    CHECK(slowdown(timed(one_thread), by_rows) > 3);
    CHECK(slowdown(timed(all_threads), by_rows) == Approx(1).margin(0.25));
    CHECK(slowdown(in_pieces, by_rows) == Approx(1).margin(0.25));
    CHECK(in_pieces.total.global_transactions > 2 * by_rows.total.global_transactions);

    const Profile copied = timed(block_copy);
    CHECK(slowdown(timed(one_thread, "h100"), copied) > 1.5);
    CHECK(slowdown(timed(row_threads, "h100"), copied) == Approx(1).margin(0.25));
    CHECK(slowdown(timed(no_staging, "h100"), copied) < 1.1);
    check_same_output<float>({no_staging, one_thread, row_threads, all_threads, wide_pieces, block_copy},
                             width * height);
}

TEST_CASE("on h100 a swizzle frees ldmatrix of its conflicts, and a producer warp is faster still") {
    check_same_output<float>(
        {tensor_tile::plain, tensor_tile::swizzled, tensor_tile::copied_ahead, tensor_tile::producer_warp},
        std::size_t{tensor_tile::rows} * tensor_tile::rows);
    const Profile plain = timed(tensor_tile::plain);
    const Profile swizzled = timed(tensor_tile::swizzled);
    CHECK(plain.total.local_passes > 5 * swizzled.total.local_passes);
    CHECK(slowdown(plain, swizzled) > 2);
    CHECK(slowdown(swizzled, timed(tensor_tile::producer_warp)) > 1);
}

TEST_CASE("advice on the plain tile finds the swizzle, and the time of the kernel that has it") {
    const Report report = run(tensor_tile::plain, {});
    const auto swizzle = std::ranges::find(report.advice, "swizzle-array", &Advice::kind);
    REQUIRE(swizzle != report.advice.end());
    REQUIRE(swizzle->gain);
    CHECK(swizzle->gain->cycles == Approx(timed(tensor_tile::swizzled).cycles).epsilon(0.1));
}

} // namespace stagesim
