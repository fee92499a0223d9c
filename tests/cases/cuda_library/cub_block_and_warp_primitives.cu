// CUB's collectives, from the system's package, against closed formulas. They share their storage in turn.
// launch: --kernel collectives --grid 1 --block 64 --arg in=iota:256 --arg out=zeros:256
// expect: clean
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int threads = 64, each = 4, total = threads * each;

__global__ void collectives(const int* in, int* out) {
    using Load = cub::BlockLoad<int, threads, each, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<int, threads, each, cub::BLOCK_STORE_TRANSPOSE>;
    using Reduce = cub::BlockReduce<int, threads>;
    using Raking = cub::BlockReduce<float, threads, cub::BLOCK_REDUCE_RAKING>;
    using Scan = cub::BlockScan<int, threads>;
    using Sort = cub::BlockRadixSort<int, threads, each>;
    __shared__ union {
        Load::TempStorage load;
        Store::TempStorage store;
        Reduce::TempStorage reduce;
        Raking::TempStorage raking;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
    } storage;
    const int me = threadIdx.x, lane = me % 32;

    int items[each], results[each];
    Load(storage.load).Load(in, items);
    assert(items[1] == me * each + 1);
    __syncthreads();
    const int sum = Reduce(storage.reduce).Sum(items);
    assert(me != 0 || sum == total * (total - 1) / 2);
    __syncthreads();
    const float largest = Raking(storage.raking).Reduce(float(me), cub::Max());
    assert(me != 0 || largest == threads - 1);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, results);
    assert(results[2] == items[2] * (items[2] - 1) / 2);
    __syncthreads();
    for (int item = 0; item < each; ++item) results[item] = items[item] * 37 % total - 100;
    Sort(storage.sort).Sort(results);
    for (int item = 0; item < each; ++item) assert(results[item] == items[item] - 100);
    __syncthreads();
    Store(storage.store).Store(out, results);
    __syncthreads();
    assert(out[me] == me - 100);

    __shared__ cub::WarpReduce<float>::TempStorage warp_sums[2];
    __shared__ cub::WarpScan<int>::TempStorage warp_scans[2];
    const float warp_sum = cub::WarpReduce<float>(warp_sums[me / 32]).Sum(float(lane));
    assert(lane != 0 || warp_sum == 496);
    int running;
    cub::WarpScan<int>(warp_scans[me / 32]).InclusiveSum(2, running);
    assert(running == 2 * (lane + 1));
}
