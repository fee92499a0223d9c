#include "tests/sim/checks/kernels.hpp"

#include <stagesim/dsl.hpp>

// The finer rules hold for DSL kernels as for imported ones. Each kernel's number chooses its faulty form.
namespace stagesim::dsl_rules_test {
namespace {

using namespace stagesim::dsl;

STAGESIM_KERNEL(wavefront_flags, Global<int> out, Value<int> is_faulty) {
    Local<int> tile("tile", 32);
    tile[local_id(0)] = 1;
    If(is_faulty != 0) {
        wavefront_barrier(Fence::global);
    }
    Else {
        wavefront_barrier(Fence::local);
    }
    out[global_id(0)] = tile[local_id(0) ^ 1];
}

STAGESIM_KERNEL(undefined_edge, Global<int> out, Value<int> is_faulty) {
    auto next = sub_group_shuffle_down(local_id(0), 1);
    If(is_faulty != 0 || lane_id() < 31) {
        out[global_id(0)] = next;
    }
}

STAGESIM_KERNEL(narrow_wavefronts, Global<int> out, Value<int> is_faulty) {
    require_wavefront_size(8);
    Local<int> tile("tile", 32);
    tile[local_id(0)] = 1;
    wavefront_barrier();
    out[global_id(0)] = tile[local_id(0) ^ select(is_faulty != 0, 8, 4)];
}

STAGESIM_KERNEL(aligned_barrier, Global<int> out, Value<int> is_faulty) {
    use_cuda_rules();
    If(local_id(0) < select(is_faulty != 0, 16, 32)) {
        named_barrier_sync(1, 32, Lanes::aligned);
        out[global_id(0)] = 1;
    }
    Else {
        named_barrier_sync(1, 32, Lanes::aligned);
    }
}

STAGESIM_KERNEL(group_copy, Global<int> out, Value<int> is_faulty) {
    use_cuda_rules();
    Local<int> tile("tile", 32);
    copy_async(&tile[local_id(0)], &out[64 + local_id(0)], 4, Cache::all_levels, Piece::of_group);
    copy_commit();
    copy_wait(0);
    If(is_faulty == 0) {
        barrier();
    }
    out[global_id(0)] = tile[local_id(0)];
}

STAGESIM_KERNEL(proxy_spaces, Global<int> out, Value<int> is_faulty) {
    use_cuda_rules();
    Local<int> tile("tile", 32);
    tile[local_id(0)] = 1;
    fence_proxy_async(Space::global);
    If(is_faulty == 0) {
        fence_proxy_async(Space::local);
    }
    barrier();
    If(local_id(0) == 0) {
        bulk_copy(&out[32 * group_id(0)], &tile[0], 128);
        bulk_commit();
        bulk_wait(0);
    }
}

STAGESIM_KERNEL(last_arrival, Global<int> out, Value<int> is_faulty) {
    use_cuda_rules();
    Local<mbarrier_t> done("done", 1);
    If(local_id(0) == 0) {
        mbarrier_init(&done[0], select(is_faulty != 0, 1, 2));
        mbarrier_arrive_no_complete(&done[0]);
    }
    out[global_id(0)] = 1;
}

STAGESIM_KERNEL(read_only_load, Global<int> out, Value<int> is_faulty) {
    out[global_id(0)] = load(&out[global_id(0) + select(is_faulty != 0, 0, 64)], Cache::read_only);
}

} // namespace

TEST_CASE("the DSL expresses the finer rules, and is held to them") {
    const std::pair<Kernel, std::string> kernels[] = {
        {wavefront_flags, "data-race"},    {undefined_edge, "shuffle-mask"},
        {narrow_wavefronts, "data-race"},  {aligned_barrier, "barrier-divergence"},
        {group_copy, "async-copy-race"},   {proxy_spaces, "async-copy-race"},
        {last_arrival, "mbarrier-misuse"}, {read_only_load, "data-race"}};
    const Options options{.launch = Launch{{64}, {32}}};
    for (const auto& [kernel, kind] : kernels) {
        INFO(kernel.name());
        std::vector<int> out(128);
        CHECK_THAT(check(kernel, {{"out", out}, {"is_faulty", 0}}, options), IsClean());
        CHECK_THAT(check(kernel, {{"out", out}, {"is_faulty", 1}}, options), HasFinding(kind));
    }
}

} // namespace stagesim::dsl_rules_test
