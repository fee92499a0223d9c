// Events start as a list of zeros, are returned from helpers, and are kept in an array indexed at run time.
// launch: --global 32 --local 32 --arg in=iota:128 --arg out=zeros:32 --arg tiles=4
// expect: clean
// output: out crc32=60e80be6
static inline event_t fetch_half(local int4* to, const global int4* from, event_t joined) {
    return async_work_group_copy(to, from, 16, joined);
}

event_t fetch(local int4* to, const global int4* from) {
    return fetch_half(to + 16, from + 16, fetch_half(to, from, 0));
}

kernel void sum_tiles(const global int4* restrict in, global int4* restrict out, const int tiles) {
    local int4 stage[2][32];
    event_t pending[2] = {0, 0};
    const size_t i = get_local_id(0);
    int4 sum = 0;
    pending[0] = fetch(stage[0], in);
    for (int t = 0; t < tiles; t++) {
        const int now = t & 1, next = now ^ 1;
        if (t + 1 < tiles) {
            pending[next] = fetch(stage[next], in + 32 * (t + 1));
        }
        wait_group_events(1, pending + now);
        sum += stage[now][31 - i].wzyx;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = sum;
}
