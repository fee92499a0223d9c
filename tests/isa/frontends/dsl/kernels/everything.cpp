// Every part of the language once. The tests record it with GCC and with Clang, and look for each opcode.
#include <stagesim/dsl.hpp>

#include <array>
#include <vector>

using namespace stagesim::dsl;

namespace everything {

struct Particle {
    float4 position;
    int tags[2];
    float mass;
};

template <class T>
Value<T> twice(Value<T> value) {
    return value + value;
}

STAGESIM_KERNEL(integers, Global<int> a, Global<uint> u, Global<uchar> bytes, Value<int> n) {
    auto i = global_id(0);
    a[i] = a[0] * a[1] + a[2] / a[3] - a[4] % a[5];
    u[i] = (u[0] / u[1] % u[2]) ^ (u[3] >> n) ^ (a[0] >> u[0]) ^ (1U << n) ^ (~u[4] & ~3);
    a[i] = min(a[0], n) | max(a[1], 3) | abs(a[2]) | mad(a[0], a[1], n) | mul_hi(a[0], n) | -a[1];
    u[i] = min(u[0], 7) + max(u[1], u[2]) + mul_hi(u[0], u[1]) + rotate(u[0], 3) + clamp(u[0], u[1], u[2]);
    u[i] = popcount(u[0]) + clz(u[1]) + ctz(u[2]) + reverse_bits(u[3]);
    u[i] = twice(u[4]) + 1;
    a[i] = (a[0] < n) + (a[1] >= n) + (u[0] > u[1]) + (u[0] <= u[1]) + (a[0] == 1) + (a[0] != a[1]);
    bytes[i] = bytes[0] + bytes[1];
    bytes[i] += 1;
    a[u[0]]++;
    a[i] = a[i + 1];
    a[i] = cast<int>(cast<long>(a[0]) << 33 >> 34) + ((a + i) - (a + n));
}

STAGESIM_KERNEL(parts, Global<Particle> particles, Global<float4> vectors) {
    Local<int, 3> tile("tile", 2, 4, 8, Aligned(4));
    For(pass, 0, 2) {
        Private<int> own("own", 4);
        own[pass] = tile[pass][local_id(1)][local_id(0)];
        auto tag = particles[pass].member(&Particle::tags)[pass];
        vectors[pass].y() = cast<float>(own[pass] + tag);
    }
}

STAGESIM_KERNEL(floats, Global<float> f, Global<double> d, Global<half> h, Global<int> a) {
    auto x = f[0];
    f[0] = f[1] * f[2] + f[3] * f[4] - f[5] / f[6];
    f[0] = -(x * x) + 1.5 + -x + (x - 2) + fma(x, x, 1) + fabs(x) + fmin(x, 1) + fmax(x, 2) + copysign(x, -1);
    f[0] = floor(x) + ceil(x) + trunc(x) + rint(x) + round(x) + sqrt(x) + rsqrt(x) + cbrt(x) + hypot(x, x);
    f[0] = exp(x) + exp2(x) + exp10(x) + expm1(x) + log(x) + log2(x) + log10(x) + log1p(x) + logb(x);
    f[0] = sin(x) + cos(x) + tan(x) + asin(x) + acos(x) + atan(x) + atan2(x, 2) + pow(x, 3) + native_sin(x);
    f[0] = sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x) + atanh(x) + erf(x) + erfc(x) + tgamma(x);
    f[0] = lgamma(x) + fmod(x, 2) + remainder(x, 2) + ldexp(x, a[0]) + sinpi(x) + cospi(x);
    a[0] =
        (x < 1) + (x <= 1) + (x == 1) + (x != 1) + isnan(x) + cast<int>(x, Rounding::up) + bit_cast<int>(x);
    d[0] = d[1] * x + cast<uint>(x) + a[1];
    h[0] = cast<half>(x) * h[1] + 0.1F;
}

STAGESIM_KERNEL(packed, Global<int> a, Global<uint> u, Global<ushort2> b, Global<float2> f) {
    u[0] = funnel_shift_left(u[0], u[1], 3) + funnel_shift_right(u[0], u[1], u[2]);
    u[0] = dot4(u[0], u[1], u[2]) + dot2(u[0], u[1], 0) + sad(u[0], u[1], 0) + sad_bytes(u[0], u[1], u[2]);
    a[0] = dot4(a[0], a[1], a[2]) + dot2(a[0], a[1], 0) + sad(a[0], a[1], 0) + dot4_mixed(a[0], a[1], a[2]);
    u[0] = byte_distances(u[0], u[1]) + permute_bytes(u[0], 0, u[1]);
    f[0] = from_bfloat(bfloat_fma(to_bfloat(f[0]), bfloat_min(b[0], b[1]), bfloat_max(b[0], b[1])));
}

/// OpenCL C has none of these.
STAGESIM_KERNEL(special_floats, Global<float> f, Global<double> d) {
    const Rounded up(Rounding::up);
    f[0] =
        up.add(up.subtract(f[0], 1), up.multiply(f[1], f[2])) + erfinv(f[0]) + erfcinv(f[1]) + normcdf(f[2]);
    d[0] = up.fma(up.divide(d[0], d[1]), up.sqrt(d[2]), 1);
}

STAGESIM_KERNEL(vectors, Global<float4> v, Global<float> f, Global<Particle> particles, Value<float2> pair) {
    auto i = local_id(0);
    Var<float4> sum = {0, 1, pair};
    sum += v[i] * f[0];
    sum.x() = v[i].y();
    sum.swizzle<3, 2>() = sum.swizzle<0, 1>();
    sum.s(1) *= 2;
    v[i].z() += dot(sum, v[0]);
    v[i] = select(sum < 0, -sum, cast<float4>(cast<int4>(sum)));
    v[1] = {f[0], f[1], sum.w(), 1};
    pointer_cast<float4>(f)[i] = vload4(i, f);
    vstore3(sum.swizzle<0, 1, 2>(), i + 1, f + 1);
    f[0] = any(sum > 1) + all(sum > 2) + bit_cast<float>(cast<uchar4>(sum)) + bit_cast<ushort2>(f[1]).y();
    particles[i].member(&Particle::mass) = particles[0].member(&Particle::position).x();
    particles[i].member(&Particle::tags)[1] = 3;
}

STAGESIM_KERNEL(memories, Global<volatile int> flags, Constant<int> table, Local<int> scratch) {
    use_cuda_rules();
    Local<float, 2> tile("tile", 4, 5);
    Local<int, 3> cube("cube", 2, 3, 4);
    Local<int> dynamic("dynamic", sized_by_launch);
    Local<int> single("single");
    Private<int*> pointers("pointers", 2);
    Constant<float> weights("weights", {1, 2, 3});
    Constant<int> primes("primes", std::vector<int>{2, 3, 5});
    Global<int> counter("counter", 1);
    auto i = local_id(0);
    tile[i + 1][local_id(1) + 1] = weights[i] + tile.data()[0];
    cube[1][i][group_id(0)] = primes[i] + table[i] + flags[0] + load(counter + i, Cache::bypass_l1);
    *single = local_size(0) + group_count(1) + global_size(2) + work_dimensions();
    pointers[0] = dynamic + i;
    Var<int*> cursor = scratch;
    cursor += 2;
    *cursor++ = *pointers[0] + points_into(Space::local, cursor);
    *pointer_cast<int>(cast<uint>(cursor)) = 1;
    prefetch(counter, i + 1);
    atomic_add(&scratch[i], 1);
    *single = atomic_compare_exchange(counter, 0, i, Order::acquire) + atomic_load(flags, Order::acquire);
    atomic_store(&flags[1], atomic_max(&scratch[0], i), Order::release, Scope::work_group);
}

STAGESIM_KERNEL(control, Global<int> a, Value<int> n) {
    auto i = global_id(0);
    If(i >= n || a[i] < 0) {
        Return;
    }
    Var<int> low = 0, high = n;
    Var<int> unset;
    std::array<Var<int>, 2> pair{0, 1};
    std::vector<Var<int>> more(2, low);
    While(low < high && a[low] != 0) {
        If(a[low] == 1) {
            Break;
        }
        Else If(!(low & 1)) {
            ++low;
            Continue;
        }
        Else {
            unset = low;
        };
        --high;
    }
    unroll(2);
    For(k, n, 0, -1) {
        pair[0] += select(k < i, a[k], more[1]) + select(k > 3, 1, 2);
    }
    print("%d %d\n", pair[0], unset);
    If(low > n) {
        trap("low is past the end");
    }
}

STAGESIM_KERNEL(collectives, Global<int> a) {
    auto x = a[lane_id() + wavefront_id() * wavefront_size()];
    a[0] = shuffle(x, 0) + shuffle_up(x, 1) + shuffle_down(x, a[1], 16) + shuffle_xor(x, 1, 0, active_mask());
    a[1] = vote_any(x > 0) + vote_all(x > 0) + ballot(x > 0) + match_any(x);
    a[2] = wavefront_reduce(Combine::add, x) + wavefront_scan_inclusive(Combine::minimum, x);
    a[3] = wavefront_scan_exclusive(Combine::bit_or, x) + group_reduce(Combine::maximum, x);
    a[4] =
        group_scan_inclusive(Combine::add, x) + group_scan_exclusive(Combine::add, x) + group_broadcast(x, 0);
    barrier(Fence::local);
    a[5] = barrier_count(x > 0) + named_barrier_count(1, 64, x > 0);
    named_barrier_sync(1);
    named_barrier_arrive(2, 64);
    wavefront_barrier();
    fence();
    wait_ack();
}

STAGESIM_KERNEL(copies, Global<const float4> in, Global<float4> out) {
    Local<float4> tile("tile", 64);
    Local<mbarrier_t> ready("ready", 2);
    Private<event_t> events("events", 2);
    auto i = local_id(0);
    Var<event_t> event = no_event();
    event = async_work_group_copy(tile, in + group_id(0) * 64, 32, event);
    auto second = async_work_group_strided_copy(tile + 32, in, 32, 1, 2);
    wait_group_events(event, second);
    events[0] = async_work_group_copy(out, tile, 64);
    wait_event_list(1, events);
    begin_group_copy(&tile[0], &in[0], 256);
    copy_async(&tile[i], &in[i]);
    copy_commit();
    copy_wait(0);
    mbarrier_init(ready, 1);
    mbarrier_track_copies(&ready[1]);
    mbarrier_expect(ready, 16);
    mbarrier_complete(ready, 16);
    mbarrier_arrive_expect(ready, 1024);
    bulk_copy(tile, in, 1024, ready);
    mbarrier_wait_parity(ready, 0);
    mbarrier_wait(ready + 1, mbarrier_arrive(ready + 1));
    mbarrier_arrive_drop(ready);
    mbarrier_invalidate(ready);
    fence_proxy_async();
    bulk_copy(out, tile, 1024);
    bulk_commit();
    bulk_wait_read();
    bulk_wait();
}

// Compilers disagree on the line of a macro that spans several.
using Lines = Image1DArray<Access::write_only>;
using Counts = Image1DBuffer<Access::read_write>;

STAGESIM_KERNEL(images, Image2D<> photo, Image3D<> volume, Sampler given, Lines lines, Counts counts) {
    constexpr Sampler smooth(Addressing::repeat, Filter::linear, Coordinates::normalized);
    auto x = global_id(0) - global_offset(0);
    const Value<float2> place{cast<float>(x) / cast<float>(photo.width()), 0.5F};
    write_imagef(lines, {x, lines.depth() - 1}, read_imagef(photo, smooth, place));
    auto voxel = read_imagei(volume, given, {x, volume.height(), enqueued_local_size(0)});
    write_imageui(counts, x, read_imageui(counts, x) + cast<uint>(voxel.y()));
}

STAGESIM_KERNEL(whole_grid, Global<int> a) {
    auto next = a[(global_id(0) + 1) % global_size(0)];
    grid_barrier();
    a[global_id(0)] = next;
}

STAGESIM_KERNEL(tensors, TensorMap map, Global<float> out) {
    require_cluster_size({2});
    Local<uint4> tile("tile", 256, Aligned(1024));
    Local<mbarrier_t> full("full");
    lower_registers(64);
    tensor_load(tile, map, {cluster_id(0) * 8, cluster_size(0)}, full);
    const Fragment<uint> rows(4);
    const Fragment<float> sums(4, 0);
    load_matrices(rows, tile + lane_id());
    rows[0] = transpose_matrix(rows[1]);
    multiply_matrices({}, sums, rows, rows.part(0, 2));
    warpgroup_fence();
    warpgroup_multiply({.m = 64}, sums, rows, matrix_descriptor(tile, 128, 256));
    warpgroup_commit();
    warpgroup_wait();
    store_matrices(tile + lane_id(), rows);
    cluster_barrier();
    out[global_id(0)] = sums[0] + *pointer_cast<float>(in_rank(tile, cluster_rank() ^ 1));
    tensor_store(map, {0, 0}, tile);
}

} // namespace everything
