#include "tests/isa/frontends/ptx/snippet.hpp"

#include <stagesim/error.hpp>

namespace stagesim::isa::ptx::test {
namespace {

TEST_CASE("Each spelling gives its opcode and order") {
    using enum Opcode;
    using enum Order;
    const auto [text, opcode, order] = GENERATE(table<std::string, Opcode, Order>({
        {"cp.async.ca.shared.global [r0], [a0], 4;", copy_async, relaxed},
        {"cp.async.cg.shared::cta.global.L2::128B [r0 + 16], [d0 + -16], 16, r1;", copy_async, relaxed},
        {"cp.async.ca.shared.global.L2::cache_hint [r0], [a0], 8, p0, d0;", copy_async, relaxed},
        {"cp.async.commit_group;", copy_commit, relaxed},
        {"cp.async.wait_group 2;", copy_wait, relaxed},
        {"cp.async.wait_all;", copy_commit, relaxed},
        {"cp.async.mbarrier.arrive.noinc.shared::cta.b64 [r0];", mbarrier_track_copies, relaxed},
        {"cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_hint [r0], [a0], r1, [r2], "
         "d0;",
         bulk_copy, relaxed},
        {"cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [r0], [r1], 16, [r2];",
         bulk_copy, relaxed},
        {"cp.async.bulk.global.shared::cta.bulk_group [a0], [r0], 256;", bulk_copy, relaxed},
        {"cp.async.bulk.prefetch.L2.global [a0], 256;", prefetch, relaxed},
        {"cp.async.bulk.commit_group;", bulk_commit, relaxed},
        {"cp.async.bulk.wait_group 0;", bulk_wait, relaxed},
        {"cp.async.bulk.wait_group.read 1;", bulk_wait_read, relaxed},
        {"mbarrier.init.b64 [a0], 32;", mbarrier_init, relaxed},
        {"mbarrier.inval.shared.b64 [r0];", mbarrier_invalidate, relaxed},
        {"mbarrier.arrive.shared.b64 d0, [r0];", mbarrier_arrive, release},
        {"mbarrier.arrive.relaxed.cta.shared::cta.b64 _, [r0], 2;", mbarrier_arrive, relaxed},
        {"mbarrier.arrive.noComplete.release.cta.shared.b64 d0, [r0], r1;", mbarrier_arrive, release},
        {"mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 _, [r0], 64;", mbarrier_arrive,
         release},
        {"mbarrier.arrive_drop.expect_tx.shared.b64 d0, [r0], 64;", mbarrier_arrive_drop, release},
        {"mbarrier.expect_tx.relaxed.cta.shared.b64 [r0], 64;", mbarrier_expect, relaxed},
        {"mbarrier.complete_tx.shared.b64 [r0], 64;", mbarrier_complete, relaxed},
        {"mbarrier.test_wait.shared.b64 p0, [r0], d0;", mbarrier_test, acquire},
        {"mbarrier.test_wait.parity.relaxed.cta.b64 p0, [a0], 1;", mbarrier_test_parity, relaxed},
        {"mbarrier.try_wait.parity.acquire.cta.shared::cta.b64 p0, [r0], r1, 1000;", mbarrier_test_parity,
         acquire},
        {"mbarrier.pending_count.b64 r0, d0;", shift_right_unsigned, relaxed},
        {"bar.sync 0;", barrier, relaxed},
        {"barrier.cta.sync.aligned 0;", barrier, relaxed},
        {"barrier.sync 0;", named_barrier_sync, relaxed},
        {"bar.cta.sync r0, r1;", named_barrier_sync, relaxed},
        {"@p0 barrier.arrive.aligned 1, 64;", named_barrier_arrive, relaxed},
        {"bar.red.popc.u32 r0, 0, !p0;", barrier_count, relaxed},
        {"barrier.red.and.aligned.pred p0, 1, 64, p1;", named_barrier_sync, relaxed},
        {"bar.warp.sync 0xffffffff;", wavefront_barrier, relaxed},
        {"membar.gl;", fence, sequentially_consistent},
        {"fence.sc.cta;", fence, sequentially_consistent},
        {"fence.acq_rel.cta;", fence, acquire_release},
        {"fence.release.sync_restrict::shared::cta.cluster;", fence, release},
        {"fence.acquire.sys;", fence, acquire},
        {"fence.proxy.async.shared::cta;", fence_proxy_async, relaxed},
        {"fence.mbarrier_init.release.cluster; nanosleep.u32 20;", exit, relaxed},
        {"ld.acquire.gpu.global.u32 r0, [a0];", atomic, acquire},
        {"st.release.cta.shared.u32 [r0], 1;", atomic, release},
        {"ld.volatile.global.u32 r0, [a0];", load, relaxed},
        {"atom.global.add.f32 f0, [a0], 1.0;", atomic, relaxed},
        {"red.acq_rel.gpu.inc.u32 [a0], 7;", atomic, acquire_release},
        {"createpolicy.fractional.L2::evict_last.L2::evict_first.b64 d0, 0.5;", move, relaxed},
        {"prefetch.global.L2::evict_last [a0];", prefetch, relaxed},
        {"shfl.sync.bfly.b32 f0|p0, f1, 1, 0x1f, -1;", shuffle_xor, relaxed},
        {"vote.sync.ballot.b32 r0, !p0, r1;", ballot, relaxed},
        {"redux.sync.min.s32 r0, r1, -1;", wavefront_reduce, relaxed},
        {"mov.u32 r0, %ctaid.y;", group_id, relaxed},
    }));
    CAPTURE(text);
    CHECK(Snippet(text).only(opcode).attributes.order == order);
}

TEST_CASE("Operands and qualifiers reach the instruction") {
    SECTION("a vector load keeps its width, offset and cache operator") {
        const Snippet snippet("ld.global.cg.v4.f32 {f0, f1, _, f3}, [a0 - 32];");
        const Instruction& load = snippet.only(Opcode::load);
        CHECK(access_bytes(load) == 16);
        CHECK(load.attributes ==
              Attributes{.space = Space::global, .alignment = 16, .offset = -32, .bypasses_l1 = true});
    }
    SECTION("compare-and-swap names the expected value first") {
        const Snippet snippet("atom.cta.cas.b32 r0, [a0], r1, r2;");
        const Instruction& atomic = snippet.only(Opcode::atomic);
        CHECK(atomic.operands == std::vector{snippet["a0"], snippet["r2"], snippet["r1"]});
        CHECK(atomic.attributes.scope == Scope::work_group);
    }
    SECTION("a guarded copy needs no branch") {
        const Snippet snippet("@p1 cp.async.cg.shared.global [a0], [a1], 16;");
        CHECK(snippet.only(Opcode::copy_async).guard == snippet["p1"]);
        CHECK(snippet.program.blocks.size() == 1);
    }
    SECTION("a mask is extended with zeros, and the control word gives the width") {
        const Snippet snippet("shfl.sync.up.b32 r0, r1, 2, 0x1800, -1;");
        CHECK(snippet.only(Opcode::shuffle_up).operands ==
              std::vector{Value::i64(0xffffffff), snippet["r1"], Value::i32(2), Value::i32(8)});
    }
}

TEST_CASE("Arithmetic on 16-bit floats needs the card that ptxas asks for") {
    const auto [text, capability] = GENERATE(table<std::string, unsigned>({
        {"ex2.approx.f16x2 r0, r1;", 75},
        {"cvt.rn.f16x2.f32 r0, f0, f1;", 80},
        {"fma.rn.bf16x2 r0, r1, r2, r3;", 80},
        {"add.bf16 r0, r1, r2;", 90},
        {"mul.rn.bf16x2 r0, r1, r2;", 90},
        {"tanh.approx.bf16 r0, r1;", 90},
    }));
    CAPTURE(text);
    CHECK(Snippet(text).program.requirements.at(0).compute_capability == capability);
}

TEST_CASE("What is malformed or unsupported is refused by name") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"tcgen05.wait::ld.sync.aligned;", "needs Blackwell's tensor cores"},
        {"cp.async.bulk.tensor.1d.shared::cluster.global [r0], [d0, {r1}], [r2];", "tensor"},
        {"cp.async.cg.shared.global [r0], [a0], 4;", "a constant 16 bytes"},
        {"cp.async.ca.global.shared [a0], [r0], 4;", "to .shared from .global"},
        {"add.rz.f16 r0, r1, r2;", "the qualifier '.rz'"},
        {"fma.rz.bf16x2 r0, r1, r2, r3;", "the qualifier '.rz'"},
        {"sub.s16x2 r0, r1, r2;", "lacks a type"},
        {"cvt.bf16.f32 r0, f0;", "only from .f32 with .rn"},
        {"cvt.rz.f16x2.f32 r0, f0, f1;", "only from .f32 with .rn"},
        {"dp2a.lo.s32.u32 r0, r1, r2, r3;", "the same sign"},
        {"vabsdiff4.u32.s32.s32 r0, r1, r2, r3;", "only as .u32.u32.u32"},
        {"add.u32 r0, r1;", "too few operands"},
        {"add.u32 r0, r1, r2, r3;", "too many operands"},
        {"add.u32 5, r1, r2;", "writes to"},
        {"mov.u32 r0, %smid;", "'%smid'"},
        {"ld.v2.u32 {r0}, [a0];", "moves 2 values, but names 1"},
        {"shfl.down.b32 r0, r1, 1, 31;", "needs .sync"},
        {"{ inner: } bra inner;", "'inner', which is no label"},
        {"twice: twice:", "defined twice"},
        {".shared .b32 scratch;", "'.shared' is not supported"},
        {".reg .b32 many<100000>;", "more than 1024"},
        {"mov.u32 r0, 09;", "not a number"},
        {"mov.u32 r0, " + std::string(1000, '('), "nested too deeply"},
        {"/* open", "never closed"},
    }));
    CAPTURE(text);
    CHECK_THROWS_AS(Snippet(text), Error);
    CHECK_THROWS_WITH(Snippet(text), ContainsSubstring(message));
}

} // namespace
} // namespace stagesim::isa::ptx::test
