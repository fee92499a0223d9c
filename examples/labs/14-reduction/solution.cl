enum { items = 256 };
enum { lanes = 32 };

__kernel void reduce(__global const int* in, __global int* out, int n) {
    __local int partial[items];
    const int item = get_local_id(0);
    const int i = get_global_id(0);
    partial[item] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stride = items / 2; stride >= lanes; stride /= 2) {
        if (item < stride) {
            partial[item] += partial[item + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item < lanes) {
        int sum = partial[item];
        for (int stride = lanes / 2; stride > 0; stride /= 2) {
            sum += sub_group_shuffle_down(sum, stride);
        }
        if (item == 0) {
            out[get_group_id(0)] = sum;
        }
    }
}
