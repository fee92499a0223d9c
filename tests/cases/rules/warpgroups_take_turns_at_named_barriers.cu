// Two teams take turns: each waits at its own name, and arrives at the other's when it is done.
// launch: --grid 1 --block 128 --arg out=zeros:64
// expect: clean
__global__ void k(int* out) {
    __shared__ int tile[64];
    int team = threadIdx.x / 64, t = threadIdx.x % 64;
    if (team == 1) {
        tile[t] = 0;
        asm volatile("bar.arrive 1, 128;");
    }
    for (int turn = 0; turn < 4; ++turn) {
        asm volatile("bar.sync %0, 128;" ::"r"(1 + team));
        tile[team ? t : 63 - t] += turn;
        if (team == 0 || turn < 3) asm volatile("bar.arrive %0, 128;" ::"r"(2 - team));
    }
    if (team == 1) out[t] = tile[t];
}
