// Loops whose state never repeats, so that only the limit on instructions ends them.
#define FOR_EVER(i) for (long i = 1; i != 0; i += 2)

__kernel void arithmetic(__global long* data) {
    long sum = 0;
    FOR_EVER(i) sum += i * 3;
    data[0] = sum;
}

__kernel void barriers(__global long* data) {
    FOR_EVER(i) barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void copies(__global const long* data) {
    __local long tile[2048];
    FOR_EVER(i) {
        event_t arrived = async_work_group_copy(tile, data, 2048, 0);
        wait_group_events(1, &arrived);
    }
}

__kernel void overruns(__global long* data) {
    long sum = 0;
    FOR_EVER(i) sum += data[i];
    data[0] = sum;
}

__kernel void races(__global long* data) {
    __local long tile[256];
    FOR_EVER(i) tile[i % 256] = i;
}
