// The data make about one row in 500 long, and each row is read from memory.
// launch: --global 524288 --local 64 --arg sizes=random:8192 --arg values=zeros:4194304 --arg out=zeros:524288
kernel void k(global const int* sizes, global const float* values, global float* out) {
    int row = get_group_id(0);
    int length = sizes[row] % 500 == 0 ? 300 : 4;
    float sum = 0;
    for (int k = 0; k < length; ++k) sum += values[(row * 256 + k * 64 + get_local_id(0)) & 4194303];
    out[get_global_id(0)] = sum;
}
