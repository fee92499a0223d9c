// Many small async copies, strided and in both directions: each group doubles sixteen columns.
// large: --kernel columns --global 16384,64 --local 64,1 --arg in=iota:16777216 --arg out=zeros:16777216 --arg width=4096
__kernel void columns(__global const int* in, __global int* out, int width) {
    __local int column[64];
    for (int k = 0; k < 16; ++k) {
        int first = get_group_id(1) * 64 * width + get_group_id(0) * 16 + k;
        event_t arrived = async_work_group_strided_copy(column, in + first, 64, width, 0);
        wait_group_events(1, &arrived);
        column[get_local_id(0)] *= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        event_t left = async_work_group_strided_copy(out + first, column, 64, width, 0);
        wait_group_events(1, &left);
    }
}
